#pragma once

constexpr int kMostElements = 64;
