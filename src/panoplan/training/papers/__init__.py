"""iBARLE, Ricoh's method and their three baselines, as settings of the same parts."""
