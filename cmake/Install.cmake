# What `cmake --install`, the .deb and the wheel hold.
if(SKBUILD)
  install(TARGETS cuimg DESTINATION ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
else()
  install(TARGETS cuimg DESTINATION bin)
  set(share share)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION ${share})
install(DIRECTORY recipes/example DESTINATION ${share}/cuimg
        PATTERN *.lock EXCLUDE PATTERN dist EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs DESTINATION ${share}/doc/cuimg)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${share}/doc/cuimg)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_PACKAGE_CONTACT "The cuimg project")
set(CPACK_PACKAGE_DESCRIPTION [[
From one YAML recipe, cuimg pins every input, compiles in a container within
the memory that it has, audits the wheel, and publishes it.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# An engine and its runtime; pip, which installs the resolvers; what assembles a base; and git, for SSH and patches.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "buildah | podman | docker.io | docker-ce, runc | crun, ca-certificates, python3 (>= 3.10), python3-pip, mmdebstrap, git")
# For a user other than root, and for Debian 13's Buildah, which wants it even with no network.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "uidmap, netavark")
include(CPack)
