//! Compares the results on public treebanks with those of Stanford Tsurgeon and of Grew.

use std::fs;
use std::path::Path;
use std::process::Command;

use rayon::prelude::*;
use treewright_query::Language;
use treewright_syntax::Format;

use crate::fixture::rewrite_text;

#[test]
#[ignore = "reads ../shared/data"]
fn results_have_the_hashes_of_the_original_tools() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared");
    let table = fs::read_to_string(shared.join("oracles/rewrites.tsv")).unwrap();
    let has_expected_hash = |script_name: &str, expected_hash: &str| {
        let source = fs::read_to_string(shared.join("oracles").join(script_name)).unwrap();
        let (language, format, paths) = if script_name.ends_with(".grs") {
            (Language::Grew, Format::Conllu, vec![shared.join("data/wolof/wo_wtb-ud-train.conllu")])
        } else {
            let entries = fs::read_dir(shared.join("data/craft/dev")).unwrap();
            (
                Language::Tregex,
                Format::Brackets,
                entries.map(|entry| entry.unwrap().path()).collect(),
            )
        };
        let output_directory = tempfile::tempdir().unwrap();
        for path in paths {
            let text = rewrite_text(language, format, &source, &fs::read_to_string(&path).unwrap())
                .unwrap_or_else(|error| panic!("{script_name}: {error}"));
            fs::write(output_directory.path().join(path.file_name().unwrap()), text).unwrap();
        }
        let mut command = Command::new("python3");
        command.arg(shared.join("tools/hash-annotation")).arg(output_directory.path());
        command.output().unwrap().stdout.trim_ascii() == expected_hash.as_bytes()
    };
    let rows: Vec<_> = table.lines().skip(1).filter_map(|row| row.split_once('\t')).collect();
    assert!(!rows.is_empty());
    let mismatches: Vec<_> =
        rows.into_par_iter().filter(|(name, hash)| !has_expected_hash(name, hash)).collect();
    assert_eq!(mismatches, []);
}
