# Run by CPack on the staged files: Debian has places of its own for these.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/cuimg/LICENSE ${share}/doc/cuimg/copyright)
execute_process(COMMAND gzip -9n ${share}/man/man1/cuimg.1 COMMAND_ERROR_IS_FATAL ANY)
