// ascsim has a header of this name too, which must not be taken in its place.
#pragma once

constexpr int kFromRepository = 100;
