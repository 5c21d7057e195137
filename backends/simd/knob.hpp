#pragma once
#include <cstdlib>
#include <cstdio>
#define KNOB(name, value) (std::getenv("K_" #name) ? std::atof(std::getenv("K_" #name)) : (value))
#define IKNOB(name, value) static_cast<Index>(KNOB(name, value))
#define TRACE(...) (std::getenv("K_TRACE") ? std::printf(__VA_ARGS__) : 0)
