"""What is known of English and Arabic words: spelling, numbers, inflection."""
