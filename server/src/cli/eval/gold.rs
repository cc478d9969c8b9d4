//! The queries on a gold corpus that both modes of `eval` use.

use anyhow::{Result, ensure};
use treewright_diff::Score;
use treewright_syntax::{Annotation, Tree};
use treewright_transition::SystemKind;
use treewright_workspace::{Corpus, SentenceContext};

/// Counts the sentences of `corpus`, including those with syntax errors.
pub fn count_sentences(corpus: &Corpus) -> usize {
    let blocks = corpus.iter_blocks().map(|(_, block)| block);
    blocks.filter(|block| block.sentence.is_some() || !block.errors.is_empty()).count()
}

/// Fails unless the systems `left` and `right` are the same, so that their trees are comparable.
pub fn ensure_same_system(left: SystemKind, right: SystemKind) -> Result<()> {
    ensure!(left == right, "cannot compare {} with {}", left.name(), right.name());
    Ok(())
}

/// Scores the gold sentence of `context` as entirely missed. Returns `None` if its tree is
/// incomplete.
pub fn score_missing_prediction(context: &SentenceContext<'_>) -> Option<Score> {
    let tree = extract_scored_tree(context)?;
    Some(Score::from_missing_prediction(context.words(), &tree))
}

/// Returns the tree of `context` as the official scorers read it: without wrappers, and with the
/// root's DEPREL as written. Returns `None` if it is incomplete. Word classes are not required.
pub fn extract_scored_tree(context: &SentenceContext<'_>) -> Option<Tree> {
    let tree = match &context.sentence.annotation {
        Annotation::Actions(_) => context.is_finished().then(|| context.build_tree())?,
        Annotation::Phrases { finished, .. } => finished.then(|| context.build_tree())?,
        Annotation::Dependencies(rows) => {
            let mut arcs = Vec::with_capacity(rows.len());
            for row in rows {
                let mut arc = row.to_dependency()?;
                arc.relation = row.relation?;
                arcs.push(Some(arc));
            }
            Tree::Dependencies(arcs)
        }
    };
    Some(Score::strip_wrappers(tree))
}

/// Returns whether `corpus` has a block with a syntax error, which no score includes.
pub fn has_syntax_error(corpus: &Corpus) -> bool {
    corpus.files().flat_map(|file| file.document.blocks()).any(|block| !block.errors.is_empty())
}
