//! The properties of the deterministic parser's grammar files.

use treewright_base::FileId;
use treewright_deterministic::TemplateGrammar;

use crate::assertions::{assert_valid_edits, assert_valid_range};

/// Reads `text` as a grammar, whose second file starts after two blank lines. Checks that all
/// ranges are valid, and that serializing its templates and parsing its examples do not panic.
pub fn check_template_grammar(text: &str) {
    let file_texts: Vec<String> = text.splitn(2, "\n\n\n").map(String::from).collect();
    let get_text = |file: FileId| &file_texts[file.0 as usize];
    let grammar = TemplateGrammar::read((0..).map(FileId).zip(file_texts.clone()).collect());
    for finding in grammar.findings() {
        assert_valid_range(get_text(finding.file), finding.range);
        for related in &finding.related {
            assert_valid_range(get_text(related.file), related.range);
        }
        for fix in &finding.fixes {
            assert_valid_edits(get_text(finding.file), &fix.edits);
        }
    }
    for template in grammar.templates() {
        grammar.serialize_template(template);
    }
    for example in grammar.examples() {
        assert_valid_range(get_text(example.location.file), example.location.range);
        let parse = grammar.parse_symbolically(&example.words);
        parse.structure.to_brackets();
        for step in parse.steps {
            step.format_action(&grammar);
            step.find_nearest_template(&grammar);
        }
    }
}
