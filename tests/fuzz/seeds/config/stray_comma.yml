{"threads.max-pools": 16},
