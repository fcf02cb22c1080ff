"""What a team has taught the translator: corrections, marks, names and the glossary."""
