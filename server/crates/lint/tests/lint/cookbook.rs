//! Runs the tasks of `docs/cookbook.md`, and checks the results that it shows.

use std::path::Path;
use std::{env, fs};

use treewright_base::TextEdit;
use treewright_query::{Language, Query, QueryOptions, RewriteOptions, Script, get_node_label};
use treewright_syntax::{Document, Format, ReadOptions};
use treewright_workspace::SETTINGS_FILE;

use crate::fixture::Fixture;

/// The bracketed sample and the CoNLL-U sample.
type Samples<'a> = [&'a str; 2];

fn read_sample(samples: Samples<'_>, language: Language) -> Document {
    match language {
        Language::Tregex => Document::read(Format::Brackets, samples[0], &ReadOptions::default()),
        Language::Grew => Document::read(Format::Conllu, samples[1], &ReadOptions::default()),
    }
}

/// Returns the lines of `new_text` that `old_text` lacks.
fn collect_new_lines(old_text: &str, new_text: &str) -> String {
    let is_new = |line: &&str| !old_text.split_inclusive('\n').any(|old_line| old_line == *line);
    new_text.split_inclusive('\n').filter(is_new).collect()
}

fn run_search(samples: Samples<'_>, source: &str) -> String {
    let query = Query::parse(source, &QueryOptions::default()).unwrap();
    let document = read_sample(samples, query.language());
    let mut result = String::new();
    for (index, block) in document.blocks().iter().enumerate() {
        let tree = document.build_annotation_tree(block);
        for found in query.find_matches(&tree).unwrap() {
            let mut node = found.root();
            node.is_terminal |= query.language() == Language::Grew;
            let offset = tree.get_range(node.id).unwrap().start as usize;
            let line = document.rope().byte_to_line(document.get_block_offset(index) + offset) + 1;
            result += &format!("{line}: {}\n", get_node_label(&tree, node));
        }
    }
    result
}

fn run_script(samples: Samples<'_>, language: Language, source: &str) -> String {
    let script = Script::parse(language, source, &QueryOptions::default()).unwrap();
    let document = read_sample(samples, language);
    let mut result = String::new();
    for (index, block) in document.blocks().iter().enumerate() {
        let rewrite = script.rewrite_block(&document, index, &RewriteOptions::default()).unwrap();
        let new_text = TextEdit::apply_all(&rewrite.text_edits, &block.text);
        result += &collect_new_lines(&block.text, &new_text);
    }
    result
}

fn run_lint([brackets, conllu]: Samples<'_>, settings: &str) -> String {
    let fixture = Fixture::new(&format!(
        "//- a.mrg\n{brackets}//- a.conllu\n{conllu}//- {SETTINGS_FILE}\n{settings}"
    ));
    let mut result = String::new();
    for finding in fixture.collect_findings() {
        if settings.contains(&format!("code = \"{}\"", finding.code)) {
            let text = fixture.get_text(finding.file);
            result += &format!("{}\n", finding.message);
            for fix in &finding.fixes {
                result += &collect_new_lines(&text, &TextEdit::apply_all(&fix.edits, &text));
            }
        }
    }
    result
}

#[test]
fn each_task_has_the_result_that_is_shown() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/cookbook.md");
    let page = fs::read_to_string(&path).unwrap();
    // Prose and fenced code alternate: two samples, and then each task and its result.
    let parts: Vec<&str> = page.split("```").collect();
    let split_block = |index: usize| parts[index].split_once('\n').unwrap();
    let samples = [split_block(1).1, split_block(3).1];
    let mut expected_parts: Vec<String> = parts.iter().map(|&part| part.into()).collect();
    for index in (5..parts.len()).step_by(4) {
        let result = match split_block(index) {
            ("tsurgeon", source) => run_script(samples, Language::Tregex, source),
            ("grs", source) => run_script(samples, Language::Grew, source),
            ("toml", settings) => run_lint(samples, settings),
            (_, source) => run_search(samples, source),
        };
        assert_ne!(result, "", "{}", parts[index]);
        expected_parts[index + 2] = format!("text\n{result}");
    }
    let expected = expected_parts.join("```");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, expected).unwrap();
    } else {
        assert!(page == expected, "docs/cookbook.md is outdated; run this test with UPDATE_DOCS=1");
    }
}
