//! Tests of parsing and matching queries, through the public interface.

mod fixture;
mod grew;
mod manual;
mod naive_grew;
mod naive_tregex;
mod searching;
mod treebanks;
mod tregex;
