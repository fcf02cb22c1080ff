"""Speech to words with times, confidences and alternatives."""
