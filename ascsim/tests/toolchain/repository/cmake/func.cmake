# A repository is known by this file and its common folder. ascsim has the functions itself.
