cuimg_library(context cuimg_assemble cuimg_explain cuimg_objcache cuimg_provenance cuimg_schedule cuimg_source
              cuimg_wheel)
