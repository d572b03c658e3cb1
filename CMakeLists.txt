# The server-free core and its unit tests. No server include path is ever set here, so the core cannot see postgres.h.
cmake_minimum_required(VERSION 3.20)
project(coa LANGUAGES CXX)

option(COA_WERROR "Treat warnings as errors" OFF)
option(COA_TESTS "Define the unit test programs, which need GoogleTest" OFF)
option(COA_FUZZ "Instrument the core and define the fuzzer, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Designated initialisers leave members to their defaults on purpose.
add_compile_options(-g1 -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${COA_WERROR}>:-Werror>)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths in the hash let several checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET serd-0 libxml-2.0 icu-uc icu-i18n libcurl>=7.87 libcrypto yaml-cpp)
find_library(STEMMER_LIBRARY stemmer REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# libpg_query carries its own palloc and other server symbols, which crash a backend when they meet the real ones.
# So the parts in use become one object in which only pg_query_* is global.
find_library(PG_QUERY_ARCHIVE libpg_query.a REQUIRED)
find_path(PG_QUERY_INCLUDE_DIR pg_query.h REQUIRED)
set(pg_query_entry_points
    pg_query_parse pg_query_free_parse_result
    pg_query_scan pg_query_free_scan_result
    pg_query_fingerprint pg_query_free_fingerprint_result)
list(TRANSFORM pg_query_entry_points PREPEND "--undefined=")
add_custom_command(
  OUTPUT pg_query_isolated.o
  COMMAND ${CMAKE_LINKER} -r ${pg_query_entry_points} ${PG_QUERY_ARCHIVE} -o pg_query_merged.o
  COMMAND ${CMAKE_OBJCOPY} -w --keep-global-symbol=pg_query_* pg_query_merged.o pg_query_isolated.o
  DEPENDS ${PG_QUERY_ARCHIVE}
  VERBATIM)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "^src/(pg|extract)/")
if(COA_FUZZ)
  list(FILTER core_sources EXCLUDE REGEX "^src/(ask|review|enrich|induce/grounding|scan|document|provenance|shacl|llm)/")
  set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  # libstdc++ 12 uses a deprecated function in its own stable_sort, for which Clang blames the caller.
  add_compile_options(${sanitizers} -D_GLIBCXX_ASSERTIONS -Wno-deprecated-declarations)
endif()

# Each directory of src/reader/languages is a language of questions. English comes first, as the others fall back on it.
file(GLOB languages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/reader/languages src/reader/languages/*)
list(PREPEND languages en)
list(REMOVE_DUPLICATES languages)
foreach(language IN LISTS languages)
  file(GLOB files CONFIGURE_DEPENDS src/reader/languages/${language}/*.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    file(READ ${file} text)
    string(APPEND language_texts "R\"text(${text}\n)text\"\n")
  endforeach()
  string(APPEND language_texts ",\n")
endforeach()
file(CONFIGURE OUTPUT language_texts.cpp @ONLY CONTENT [[
#include "reader/language/language.h"
std::vector<std::string_view> coa::reader::languageTexts() { return {@language_texts@}; }
]])

add_library(coa_core STATIC ${core_sources} ${PROJECT_BINARY_DIR}/language_texts.cpp pg_query_isolated.o)
# Most of a file's time goes to the standard headers, so the files of a directory are compiled together, in batches that
# depend only on their names.
foreach(source IN LISTS core_sources)
  string(REGEX REPLACE "^src/(.*)/[^/]+$" "\\1" batch ${source})
  if(source MATCHES "^src/rewrite/[a-e]")
    string(APPEND batch 1)
  elseif(source MATCHES "^src/rewrite/[f-p]")
    string(APPEND batch 2)
  endif()
  string(MAKE_C_IDENTIFIER ${batch} batch)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
endforeach()
set_target_properties(coa_core PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_options(coa_core PRIVATE $<IF:$<BOOL:${COA_FUZZ}>,-O1,-O2> -fstack-protector-strong)
target_include_directories(coa_core PUBLIC src)
target_include_directories(coa_core SYSTEM PRIVATE ${PG_QUERY_INCLUDE_DIR})
target_link_libraries(coa_core PUBLIC PkgConfig::LIBRARIES ${STEMMER_LIBRARY} nlohmann_json::nlohmann_json)

# The Makefile links coa.so with this response file, so the libraries are listed in one place. Full paths keep the
# linker from taking other versions of them from the server's own library directory.
list(JOIN LIBRARIES_LINK_LIBRARIES " " link_flags)
file(GENERATE OUTPUT link-flags CONTENT "${link_flags} ${STEMMER_LIBRARY}\n")

# The parsers of users' files are a program of their own, and are never loaded into the server.
pkg_check_modules(PARSERS REQUIRED IMPORTED_TARGET poppler-cpp>=0.89 libzip md4c-html md4c libxml-2.0 icu-uc)
file(GLOB extract_sources CONFIGURE_DEPENDS src/extract/*.cpp)
add_executable(coa_extract ${extract_sources})
set_target_properties(coa_extract PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(coa_extract PRIVATE -O2 -fstack-protector-strong)
target_include_directories(coa_extract PRIVATE src)
target_link_libraries(coa_extract PRIVATE PkgConfig::PARSERS nlohmann_json::nlohmann_json)
# Its cap on memory leaves no room for a sanitizer's.
target_compile_options(coa_extract PRIVATE -fno-sanitize=all)
target_link_options(coa_extract PRIVATE -fno-sanitize=all)

# The fuzz targets, which libFuzzer and the unit tests both drive.
add_library(fuzz_targets STATIC EXCLUDE_FROM_ALL test/fuzz/mutator.cpp test/fuzz/store.cpp test/fuzz/targets.cpp)
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD ON)
target_compile_definitions(fuzz_targets PRIVATE COA_CHECKOUT="${PROJECT_SOURCE_DIR}")
target_include_directories(fuzz_targets PUBLIC test PRIVATE test/unit)
target_include_directories(fuzz_targets SYSTEM PRIVATE ${PG_QUERY_INCLUDE_DIR})
target_link_libraries(fuzz_targets PUBLIC coa_core)

if(COA_FUZZ)
  # Coverage of the mutator would only distract.
  target_compile_options(fuzz_targets PRIVATE -fno-sanitize=fuzzer-no-link)
  add_executable(fuzzer test/fuzz/libfuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE ${sanitizers} -fsanitize=fuzzer)
endif()

if(COA_TESTS)
  pkg_check_modules(GMOCK REQUIRED IMPORTED_TARGET gmock_main)

  # unit_tests holds every room's tests; unit_tests_<room> links the same objects for one room alone.
  add_executable(unit_tests EXCLUDE_FROM_ALL)

  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} test/unit/*_test.cpp)
  list(TRANSFORM test_sources REPLACE "^test/unit/([^/]+)/.*" "\\1" OUTPUT_VARIABLE rooms)
  list(REMOVE_DUPLICATES rooms)
  foreach(room IN LISTS rooms)
    set(room_sources ${test_sources})
    list(FILTER room_sources INCLUDE REGEX "^test/unit/${room}/")
    add_library(${room}_tests OBJECT EXCLUDE_FROM_ALL ${room_sources})
    target_compile_options(${room}_tests PRIVATE -O0)
    set_target_properties(${room}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_include_directories(${room}_tests PRIVATE test/unit)
    target_link_libraries(${room}_tests PUBLIC coa_core PkgConfig::GMOCK)
    target_link_libraries(unit_tests PRIVATE ${room}_tests)

    add_executable(unit_tests_${room} EXCLUDE_FROM_ALL)
    target_link_libraries(unit_tests_${room} PRIVATE ${room}_tests)
  endforeach()
  target_link_libraries(fuzz_tests PUBLIC fuzz_targets)
endif()
