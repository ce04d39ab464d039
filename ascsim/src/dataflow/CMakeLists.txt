target_sources(ascsim_objects PRIVATE
  dataflow.cpp elements.cpp escapes.cpp explain.cpp explanation.cpp patterns.cpp ranking.cpp
  repairs.cpp shadow.cpp slice.cpp tags.cpp taint.cpp tape.cpp)
