//! Properties that hold for every input to the readers and the model loader. `fuzz/run` searches
//! for a counterexample.
#![allow(clippy::unwrap_used, reason = "a violated property is a panic")]

mod assertions;
mod document;
mod fixture;
mod model_file;
mod model_mutation;
mod project_files;
mod queries;
mod random;
mod requests;
mod rewrite_script;
mod template_grammar;
mod treebank;

use treewright_query::Language;
use treewright_syntax::Format;

use crate::model_file::check_model_loader;
use crate::project_files::check_project_files;
use crate::queries::{check_grew_request, check_tregex_pattern};
use crate::rewrite_script::check_script;
use crate::template_grammar::check_template_grammar;
use crate::treebank::check_treebank;

/// A reader, with the properties that it must satisfy.
#[derive(Clone, Copy)]
pub struct FuzzTarget {
    /// The name of the target, and of its directory in `fuzz/seeds`.
    pub name: &'static str,
    /// Panics if the input violates a property.
    pub check_input: fn(&[u8]),
}

/// All targets. `grammar` also reads its input as settings, waivers and plain text.
pub const TARGETS: [FuzzTarget; 9] = [
    FuzzTarget {
        name: "wca",
        check_input: |input| check_treebank(Format::Wca, &String::from_utf8_lossy(input)),
    },
    FuzzTarget {
        name: "brackets",
        check_input: |input| check_treebank(Format::Brackets, &String::from_utf8_lossy(input)),
    },
    FuzzTarget {
        name: "conllu",
        check_input: |input| check_treebank(Format::Conllu, &String::from_utf8_lossy(input)),
    },
    FuzzTarget {
        name: "grammar",
        check_input: |input| {
            let text = String::from_utf8_lossy(input);
            check_template_grammar(&text);
            check_project_files(&text);
        },
    },
    FuzzTarget { name: "model", check_input: check_model_loader },
    FuzzTarget {
        name: "tregex",
        check_input: |input| check_tregex_pattern(&String::from_utf8_lossy(input)),
    },
    FuzzTarget {
        name: "grew",
        check_input: |input| check_grew_request(&String::from_utf8_lossy(input)),
    },
    FuzzTarget {
        name: "tsurgeon",
        check_input: |input| check_script(Language::Tregex, &String::from_utf8_lossy(input)),
    },
    FuzzTarget {
        name: "grs",
        check_input: |input| check_script(Language::Grew, &String::from_utf8_lossy(input)),
    },
];

#[test]
fn every_seed_satisfies_the_properties() {
    for FuzzTarget { name, check_input } in TARGETS {
        for seed in std::fs::read_dir(format!("seeds/{name}")).unwrap() {
            check_input(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
