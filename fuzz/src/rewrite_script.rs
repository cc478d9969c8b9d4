//! Properties of Tsurgeon scripts and Grew rewriting systems.

use treewright_base::TextEdit;
use treewright_query::{Language, QueryOptions, RewriteOptions, Script};
use treewright_syntax::Format;

use crate::assertions::{assert_valid_edits, assert_valid_range};
use crate::document::read_document;

const BRACKETED_SENTENCE: &str =
    "( (S (NP-1 (D the) (N dog))\n     (VP (V ran) (NP (-NONE- *-1))))\n  (ID a,1))\n";

const CONLLU_SENTENCE: &str = "# text = the dogs ran\n\
    1\tthe\tthe\tDET\t_\t_\t2\tdet\t2:det\t_\n\
    2\tdogs\tdog\tNOUN\t_\tNumber=Plur\t3\tnsubj:pass\t3:nsubj:pass\tGloss=d\n\
    3\tran\trun\tVERB\t_\t_\t0\troot\t0:root\t_\n\n";

/// Asserts that `text` has a located error, or is a script that terminates and whose result is
/// either refused or a block without syntax errors.
pub fn check_script(language: Language, text: &str) {
    let options = QueryOptions { max_steps: 10_000, ..QueryOptions::default() };
    let script = match Script::parse(language, text, &options) {
        Ok(script) => script,
        Err(error) => return assert_valid_range(text, error.range),
    };
    let (format, sentence) = match language {
        Language::Tregex => (Format::Brackets, BRACKETED_SENTENCE),
        Language::Grew => (Format::Conllu, CONLLU_SENTENCE),
    };
    let options = RewriteOptions { allow_word_changes: true, ..RewriteOptions::default() };
    match script.rewrite_block(&read_document(format, sentence), 0, &options) {
        Ok(rewrite) => {
            assert_valid_edits(sentence, &rewrite.text_edits);
            let result = TextEdit::apply_all(&rewrite.text_edits, sentence);
            assert_eq!(read_document(format, &result).collect_errors(), [], "{result}");
        }
        Err(error) => error.rule.iter().for_each(|rule| assert_valid_range(text, rule.range)),
    }
}
