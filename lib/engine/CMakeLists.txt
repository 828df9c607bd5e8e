cuimg_library(engine cuimg_fetch cuimg_files cuimg_oci cuimg_payload cuimg_process re2)
