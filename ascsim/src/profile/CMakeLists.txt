# The page carries its style and script within itself.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css timeline.js)
file(READ page.css page_style)
file(READ timeline.js timeline_script)
configure_file(page_assets.h.in generated/profile/page_assets.h @ONLY)

target_sources(ascsim_objects PRIVATE
  advice.cpp
  diagnosis.cpp
  json.cpp
  page.cpp
  profile.cpp
  summary.cpp
  trace.cpp
  vendor_csv.cpp)
target_include_directories(ascsim_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
