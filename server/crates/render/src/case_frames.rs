//! Extracts the case frames of a dependency tree.

use treewright_base::Symbol;

use crate::drawing::{Drawing, Focus};
use crate::hierarchy::Hierarchy;

/// The maximum display width of a dependent's text.
const MAX_DEPENDENT_COLUMNS: usize = 40;

/// A head word with its dependents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaseFrame {
    /// The 0-based index of the head word.
    pub head: usize,
    /// Each dependent's relation and the truncated text of its subtree, in sentence order.
    pub dependents: Vec<(Symbol, String)>,
}

/// Returns a frame for each word of `drawing` that has dependents, in preorder.
pub(crate) fn collect_case_frames(drawing: Drawing<'_>) -> Vec<CaseFrame> {
    let hierarchy = Hierarchy::new(drawing);
    let describe_dependent = |&dependent: &usize| {
        let node = hierarchy.get_node(dependent)?;
        Some((
            Symbol::new(&node.element.label),
            hierarchy.format_subtree_words(dependent, MAX_DEPENDENT_COLUMNS),
        ))
    };
    let mut frames = Vec::new();
    for &item in &hierarchy.preorder {
        let children = &hierarchy.items[item].children;
        if let Some(Focus::Word(head)) = hierarchy.leaves.get(item).map(|leaf| leaf.focus)
            && !children.is_empty()
        {
            let dependents = children.iter().filter_map(describe_dependent).collect();
            frames.push(CaseFrame { head, dependents });
        }
    }
    frames
}
