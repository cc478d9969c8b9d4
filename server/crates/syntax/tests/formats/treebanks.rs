//! Round trips of complete public treebanks.

use std::fs;
use std::path::Path;

use treewright_base::TextEdit;
use treewright_syntax::{
    Annotation, Block, Document, Format, Layout, Structure, Tree, write_sentence,
};

use crate::assertions::{
    collect_annotations, compute_text_edits, extract_annotation, format_errors, format_text,
    read_document, strip_whitespace,
};

pub fn read_corpus_files(directory: &str) -> Vec<(Format, String)> {
    let mut pending =
        vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/data").join(directory)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if let Some(format) =
            path.extension().and_then(|extension| Format::from_extension(extension.to_str()?))
        {
            files.push((format, fs::read_to_string(&path).unwrap()));
        }
    }
    files
}

/// Reads, formats, rewrites and edits every sentence in `directory`. Returns the numbers of
/// sentences and words.
fn check_treebank(directory: &str) -> (usize, usize) {
    let mut sentence_count = 0;
    let mut word_count = 0;
    for (format, text) in read_corpus_files(directory) {
        // IcePaHC has four traces with a missing asterisk.
        let text =
            text.replace(" ICH*-", " *ICH*-").replace(" *ICH-", " *ICH*-").replace(" *T-", " *T*-");
        let document = read_document(format, &text);
        assert_eq!(format_errors(&document), [""; 0]);
        let annotations = collect_annotations(&document);
        sentence_count += annotations.len();
        word_count += annotations.iter().map(|(words, _)| words.len()).sum::<usize>();

        let formatted = format_text(format, &text);
        assert!(strip_whitespace(&formatted) == strip_whitespace(&text));
        assert!(collect_annotations(&read_document(format, &formatted)) == annotations);
        assert!(format_text(format, &formatted) == formatted);

        let layout = if format == Format::Conllu { Layout::Conllu } else { Layout::Brackets };
        let written = annotations
            .iter()
            .map(|(words, tree)| write_sentence(layout, None, words, tree) + "\n");
        assert!(
            collect_annotations(&read_document(format, &written.collect::<String>()))
                == annotations
        );
        assert_editable(&document);
    }
    (sentence_count, word_count)
}

/// Returns, for each phrase of `block`, whether its label has more than a category and function
/// tags.
fn find_indexed_phrases(block: &Block) -> Vec<bool> {
    let Annotation::Phrases { phrases, .. } = &block.sentence.as_ref().unwrap().annotation else {
        return Vec::new();
    };
    phrases.iter().map(|phrase| phrase.is_anchored).collect()
}

/// Asserts that an unchanged annotation gives no edits, and that half of the phrases or arcs of
/// each sentence can be removed.
fn assert_editable(document: &Document) {
    let mut text = String::new();
    let mut expected = Vec::new();
    for (index, block) in document.blocks().iter().enumerate() {
        let mut edits = Vec::new();
        if let Some((words, mut structure)) = block.sentence.as_ref().map(extract_annotation) {
            assert_eq!(
                compute_text_edits(document, index, &words, &structure),
                [],
                "{}",
                block.text
            );
            match &mut structure {
                Structure::Tree(Tree::Phrases(elements)) => {
                    let mut retention_flags =
                        find_indexed_phrases(block).into_iter().zip([true, false].iter().cycle());
                    elements.retain(|_| {
                        retention_flags
                            .next()
                            .is_some_and(|(is_indexed, &is_even)| is_indexed || is_even)
                    });
                }
                Structure::Tree(Tree::Dependencies(elements)) => {
                    for arc in elements.iter_mut().step_by(2) {
                        *arc = None;
                    }
                }
                Structure::Actions(elements) => elements.truncate(elements.len() / 2),
            }
            edits = compute_text_edits(document, index, &words, &structure);
            expected.push((words, structure));
        }
        let edited = TextEdit::apply_all(&edits, &block.text);
        assert_eq!(edited.matches("*T*").count(), block.text.matches("*T*").count());
        text += &edited;
    }
    assert!(collect_annotations(&read_document(document.format(), &text)) == expected);
}

#[test]
#[ignore = "needs ../shared"]
fn craft_round_trips() {
    assert_eq!(check_treebank("craft"), (30_830, 793_651));
}

#[test]
#[ignore = "needs ../shared"]
fn ewt_round_trips() {
    assert_eq!(check_treebank("ewt").0, 16_622);
}

#[test]
#[ignore = "needs ../shared"]
fn icepahc_round_trips() {
    assert_eq!(check_treebank("icepahc-2011"), (72_934, 1_016_764));
}
