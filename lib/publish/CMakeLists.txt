cuimg_library(publish cuimg_audit cuimg_oci cuimg_smoke cuimg_storage re2)
