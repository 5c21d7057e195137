#pragma once

#define CROSSFFT_API __attribute__((visibility("default")))
