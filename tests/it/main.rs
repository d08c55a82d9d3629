//! Tests of the built program, by feature. They share one binary because linking many is slow.

mod census;
mod check;
mod compare;
mod diagnostics;
mod engine;
mod eval;
mod explore;
mod export;
mod fuse;
mod games;
mod graph_files;
mod language;
mod layers;
mod limits;
mod manual;
mod mistakes;
mod puzzles;
mod repl;
mod robustness;
mod run;
mod safety;
mod solve;
mod stable;
mod table;
mod values;
