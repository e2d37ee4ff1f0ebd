//! Graphs in the formats that other tools, and `build`, read.
