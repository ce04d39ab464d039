target_sources(ascsim_objects PRIVATE
  call_changes.cpp dataflow.cpp index_changes.cpp magnitudes.cpp operand_changes.cpp
  repair_search.cpp elements.cpp escapes.cpp explain.cpp explanation.cpp patterns.cpp ranking.cpp
  repairs.cpp shadow.cpp slice.cpp stored_errors.cpp tags.cpp taint.cpp tape.cpp)
