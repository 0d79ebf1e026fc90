# The checksum is told that the processor lacks AVX2, so that its baseline variant runs on any.
set(checksum "${PROJECT_SOURCE_DIR}/src/snapshot/checksum.c")
target_sources(${program} PRIVATE "${checksum}")
set_source_files_properties("${checksum}" PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS wbi_cpu_has_avx2=checksum_sees_avx2)
target_link_libraries(${program} PRIVATE worldbit_deps::xxhash)
