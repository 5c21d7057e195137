sources += files('boundary.cpp', 'filters.cpp', 'memory.cpp', 'plans.cpp', 'settings.cpp', 'spectral.cpp', 'streams.cpp')
