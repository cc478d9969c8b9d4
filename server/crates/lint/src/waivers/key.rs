//! Identifies a finding independently of its file and layout. Waivers files store these keys, so
//! their text must never change.

use treewright_base::{Code, Finding, Symbol, normalize_text};
use treewright_deterministic::TemplateGrammar;
use treewright_syntax::{AttributeKind, Word};
use treewright_workspace::{Corpus, CorpusFile, SentenceContext};

use crate::registry::is_waivable;
use crate::waivers::position::{describe_position, describe_tree_position};

/// The value of [`WaiverKey::sentence`] for a block without words.
const NO_WORDS: &str = "(no words)";

/// The identity of a waived finding. It contains no file, line or column, so it remains valid when
/// the sentence is moved or reformatted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WaiverKey {
    /// The code of the finding.
    pub code: Code,
    /// The words of the sentence, separated by spaces, or the text of a grammar's template.
    pub sentence: String,
    /// The position of the finding in `sentence`, such as `class of word 3`. It is stored as `at`.
    pub position: String,
}

/// Returns the key of `finding` in the corpus file `file`, or `None` if it cannot be waived.
pub(crate) fn build_corpus_key(
    corpus: &Corpus,
    file: &CorpusFile,
    finding: &Finding,
) -> Option<WaiverKey> {
    let offset = finding.range.start as usize;
    let document = &file.document;
    let block_index = document.block_index_at(offset)?;
    let offset = offset - document.get_block_offset(block_index);
    if let Some(context) = SentenceContext::new(corpus, file, block_index) {
        return build_sentence_key(&context, finding.code, offset);
    }
    // A block with a syntax error has no sentence, but it has a tree.
    (is_waivable(finding.code) && file.path.is_absolute()).then(|| {
        let tree = document.build_annotation_tree(&document.blocks()[block_index]);
        let forms: Vec<&str> = (tree.words().iter())
            .filter_map(|&word| tree.get_value(word, AttributeKind::Form))
            .collect();
        let sentence = forms.join(" ");
        WaiverKey {
            code: finding.code,
            sentence: normalize_text(if sentence.is_empty() { NO_WORDS } else { &sentence }).into(),
            position: describe_tree_position(&tree, offset),
        }
    })
}

/// Returns the key of a finding with `code` at the block-relative `offset` in the sentence of
/// `context`, or `None` if it cannot be waived. An untitled buffer has no waivers file.
pub(crate) fn build_sentence_key(
    context: &SentenceContext<'_>,
    code: Code,
    offset: usize,
) -> Option<WaiverKey> {
    (is_waivable(code) && context.file.path.is_absolute()).then(|| WaiverKey {
        code,
        sentence: join_forms(context.words()),
        position: describe_position(context, code, offset),
    })
}

/// Returns the key of `finding` in a file of `grammar`, or `None` if it cannot be waived.
/// Different grammars use the same template names, so the key contains the whole template.
pub(crate) fn build_template_key(
    grammar: &TemplateGrammar,
    finding: &Finding,
) -> Option<WaiverKey> {
    if !is_waivable(finding.code) {
        return None;
    }
    let template = grammar.templates().iter().find(|template| {
        template.location.file == finding.file && template.range().contains_range(finding.range)
    })?;
    let body = grammar.serialize_template(template);
    let text = format!("template {}: {body}", template.name);
    let position = if finding.range == template.location.range { "name" } else { "action" };
    // A symbol has the Unicode normal form in which waivers are compared.
    let sentence = Symbol::new(&text).as_str().into();
    Some(WaiverKey { code: finding.code, sentence, position: position.into() })
}

/// Returns the value of [`WaiverKey::sentence`] for a sentence with `words`.
pub(crate) fn join_forms(words: &[Word]) -> String {
    words.iter().map(|word| word.form.as_str()).collect::<Vec<_>>().join(" ")
}
