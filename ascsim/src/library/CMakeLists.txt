target_sources(ascsim_objects PRIVATE library.cpp recipes.cpp register_loop.cpp)
