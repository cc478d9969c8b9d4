//! Splits and merges words, and dissolves multiword tokens.

use treewright_syntax::{AttributeKind, NodeKind, TreeEdit, TreeEditError};

use crate::edit_script::builder::ScriptBuilder;

/// Gives the tree of `builder` the word boundaries of the new tree, and dissolves the multiword
/// tokens that the new tree lacks.
pub(super) fn update_tokenization(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    dissolve_surplus_tokens(builder)?;
    let new_words = builder.new.words();
    let mut groups = builder.alignment.retokenizations().to_vec();
    groups.retain(|group| builder.is_node_selected(new_words[group.new_words.start as usize]));
    if groups.is_empty() {
        return Ok(());
    }
    let old_words = builder.tree().words().to_vec();
    for group in groups {
        let old_range = group.old_words.to_range();
        let (first, last) = (old_words[old_range.start], old_words[old_range.end - 1]);
        let forms: Vec<String> = (builder.new.words()[group.new_words.to_range()].iter())
            .filter_map(|&word| builder.get_new_value(word, AttributeKind::Form))
            .collect();
        let merge = (first != last).then_some(TreeEdit::MergeWords { first, last });
        let split = (forms.len() > 1).then_some(TreeEdit::SplitWord { node: first, forms });
        let result = merge.into_iter().chain(split).try_for_each(|edit| builder.apply_edit(edit));
        // After a refused edit, such as a merge across phrases, the later passes of a complete script
        // delete and insert the words instead.
        if builder.selection.is_some() {
            result?;
            let start = builder.tree().get_tokens(first).start as usize;
            for (index, &new_word) in (start..).zip(&new_words[group.new_words.to_range()]) {
                builder.alignment.insert(builder.tree().words()[index], new_word);
            }
        }
    }
    if builder.selection.is_none() {
        builder.realign_trees();
    }
    dissolve_surplus_tokens(builder)
}

fn dissolve_surplus_tokens(builder: &mut ScriptBuilder) -> Result<(), TreeEditError> {
    for node in builder.collect_surplus_nodes() {
        if builder.tree().get_kind(node) == NodeKind::MultiwordToken {
            builder.apply_edit(TreeEdit::DissolveMultiwordToken { node })?;
        }
    }
    Ok(())
}
