//! The quick fixes that change the basic tree. They are tree edits, which keep DEPS consistent.

use treewright_base::Fix;
use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, ChildPosition, Document, EditMode, NodeId,
    TreeEdit,
};

use super::catalog::Test;
use super::inventory::get_base_relation;
use super::violation::Violation;

/// Returns the block-relative fix of `violation` in block `block_index` of `document`, if the correct
/// arcs follow.
pub(super) fn build_arc_fix(
    document: &Document,
    block_index: usize,
    violation: Violation,
) -> Option<Fix> {
    let new_relation = match violation.test {
        Test::ZeroIsNotRoot => Some("root"),
        Test::UposRelPunct => Some("punct"),
        Test::OblShouldBeNmod => Some("nmod"),
        Test::RightToLeftFlat | Test::RightToLeftFixed => None,
        _ => return None,
    };
    let editor = document.create_editor(block_index, EditMode::Repairing);
    let node = editor.tree().find_node_at(violation.ranges[0].start as usize)?;
    let (title, edits) = match new_relation {
        Some(relation) => (format!("Change to `{relation}`"), vec![set_relation(node, relation)]),
        None => ("Make the first word the head".into(), promote_first_word(editor.tree(), node)?),
    };
    Some(Fix { title, edits: editor.apply_edits(&edits).ok()?, preserves_analysis: false })
}

/// Returns the edits that move the arcs and the `ExtPos` of the head of `node` to the first word of
/// their expression.
fn promote_first_word(tree: &AnnotationTree<'_>, node: NodeId) -> Option<Vec<TreeEdit>> {
    let inner_arc = tree.get_basic_arc(node)?;
    let old_head = inner_arc.source;
    let outer_arc = tree.get_basic_arc(old_head).filter(|arc| !arc.label.is_empty())?;
    let is_part = |&&child: &&NodeId| {
        let relation = tree.get_value(child, AttributeKind::Relation).unwrap_or_default();
        get_base_relation(relation) == get_base_relation(inner_arc.label)
    };
    let children = tree.get_children(old_head);
    let &new_head = children.iter().find(is_part)?;
    let reattach =
        |node, parent| TreeEdit::Reattach { node, parent, position: ChildPosition::WordOrder };
    let mut edits = vec![
        reattach(new_head, outer_arc.source),
        set_relation(new_head, outer_arc.label),
        reattach(old_head, new_head),
        set_relation(old_head, inner_arc.label),
    ];
    let siblings = children.iter().filter(|&&child| child != new_head);
    edits.extend(siblings.map(|&child| reattach(child, new_head)));
    // The edits above move the enhanced arcs that mirror basic ones.
    for arc in tree.iter_enhanced_arcs() {
        let ends = [arc.source, arc.target];
        if ends.contains(&old_head)
            && !ends.contains(&new_head)
            && tree.get_parent(arc.target) != Some(arc.source)
        {
            let relation = String::from(arc.label);
            edits.push(TreeEdit::RemoveEnhancedArc {
                node: arc.target,
                head: arc.source,
                relation: relation.clone(),
            });
            let [head, node] = ends.map(|end| if end == old_head { new_head } else { end });
            edits.push(TreeEdit::AddEnhancedArc { node, head, relation });
        }
    }
    if let Some(tag) = tree.find_attribute(old_head, AttributeKind::Feature, "ExtPos") {
        let (key, value) = (tag.to_key(), tag.value.into());
        edits.push(TreeEdit::RemoveAttribute { node: old_head, key: key.clone() });
        edits.push(TreeEdit::SetAttribute { node: new_head, key, value });
    }
    Some(edits)
}

fn set_relation(node: NodeId, relation: &str) -> TreeEdit {
    let key = AttributeKey::from(AttributeKind::Relation);
    TreeEdit::SetAttribute { node, key, value: relation.into() }
}
