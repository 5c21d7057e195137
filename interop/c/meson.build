sources += files('boundary.cpp', 'memory.cpp', 'plans.cpp')
