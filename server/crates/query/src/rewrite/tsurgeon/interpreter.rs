//! Applies Tsurgeon operations to one match.

use rustc_hash::FxHashMap;

use crate::binding::Match;
use crate::budget::StepBudget;
use crate::rewrite::error::RewriteErrorKind;
use crate::rewrite::rewriter::{MAX_REGEX_STEPS, Rewriter};
use crate::rewrite::tsurgeon::operation::{
    Action, Location, LocationRelation, NewLabel, Operation, Source, TargetRole,
};
use crate::rewrite::tsurgeon::substitution::Reference;
use crate::rewrite::tsurgeon::synchronization::synchronize_tree;
use crate::rewrite::tsurgeon::tree_literal::TreeLiteral;
use crate::rewrite::tsurgeon::working_tree::{
    SENTENCE_INDEX, WorkingNode, WorkingTree, get_matched_index,
};

type Result<T> = std::result::Result<T, RewriteErrorKind>;

struct Interpreter<'a> {
    tree: WorkingTree,
    found: &'a Match,
    /// The budget of the regular expressions in `relabel`.
    budget: StepBudget,
    /// The index in `tree` of each bound name.
    bindings: FxHashMap<&'a str, usize>,
    /// The size of the arena above which copying counts as a loop.
    max_arena_size: usize,
}

/// Applies `operations` to `found`, a match in the tree of `rewriter`.
pub(crate) fn apply_operations(
    operations: &[Operation],
    found: &Match,
    rewriter: &mut Rewriter<'_>,
) -> Result<()> {
    let tree = WorkingTree::from_tree(rewriter.tree());
    let bindings = found.iter_nodes().map(|(name, node)| (name, get_matched_index(node))).collect();
    let max_arena_size = tree.nodes.len() + 2 * rewriter.max_node_count();
    let mut interpreter = Interpreter {
        tree,
        found,
        budget: StepBudget::new(MAX_REGEX_STEPS),
        bindings,
        max_arena_size,
    };
    for Operation { conditions, action } in operations {
        let is_met = |(name, must_exist): &(String, bool)| {
            interpreter.bindings.contains_key(name.as_str()) == *must_exist
        };
        if conditions.iter().all(is_met) {
            interpreter.apply_action(action)?;
        }
    }
    synchronize_tree(&interpreter.tree, rewriter)
}

impl<'a> Interpreter<'a> {
    fn apply_action(&mut self, action: &'a Action) -> Result<()> {
        match action {
            Action::Delete { nodes, prunes } => {
                for name in nodes {
                    let parent = self.tree.detach_node(self.get_node(name)?);
                    self.tree.prune_childless(parent.filter(|_| *prunes));
                }
            }
            Action::Excise { top, bottom } => self.excise_nodes(top, bottom)?,
            Action::Relabel { node, label } => {
                let node = self.get_node(node)?;
                self.tree.nodes[node].label = self.compute_label(node, label)?;
            }
            Action::Insert { source, location } => {
                let node = self.create_subtree(source)?;
                self.insert_node(node, location)?;
            }
            Action::Move { node, location, prunes } => {
                let node = self.get_node(node)?;
                let old_parent = self.tree.detach_node(node);
                self.insert_node(node, location)?;
                self.tree.prune_childless(old_parent.filter(|_| *prunes));
            }
            Action::Replace { node, sources } => {
                let node = self.get_node(node)?;
                let replacements: Vec<usize> = sources
                    .iter()
                    .map(|source| self.create_subtree(source))
                    .collect::<Result<_>>()?;
                // `(dog)` is the only way to write a tree that is just a word.
                if let [word] = replacements[..]
                    && self.tree.nodes[word].children.is_empty()
                {
                    self.tree.nodes[word].is_terminal |= self.tree.nodes[node].is_terminal;
                }
                self.tree.replace_node(node, replacements)?;
            }
            Action::CreateSubtree { tree, first, last } => self.wrap_siblings(tree, first, last)?,
            Action::Adjoin { tree, target, role } => self.adjoin_tree(tree, target, *role)?,
            Action::Coindex { nodes } => {
                let suffix = format!("-{}", self.find_max_index().saturating_add(1));
                for name in nodes {
                    let node = self.get_node(name)?;
                    self.tree.nodes[node].label += &suffix;
                }
            }
        }
        Ok(())
    }

    fn get_node(&self, name: &str) -> Result<usize> {
        self.bindings.get(name).copied().ok_or_else(|| RewriteErrorKind::from_unbound_name(name))
    }

    fn compute_label(&self, node: usize, label: &NewLabel) -> Result<String> {
        let resolve_reference = |reference: &Reference| match reference {
            Reference::NodeLabel(name) => Ok(&*self.tree.nodes[self.get_node(name)?].label),
            Reference::Variable(name) => (self.found.get_variable(name))
                .ok_or_else(|| RewriteErrorKind::from_unbound_name(name)),
        };
        match label {
            NewLabel::Literal(label) => Ok(label.clone()),
            NewLabel::Substitution(substitution) => substitution.replace_all(
                &self.tree.nodes[node].label,
                &self.budget,
                resolve_reference,
            ),
        }
    }

    fn excise_nodes(&mut self, top_name: &str, bottom_name: &str) -> Result<()> {
        let (top, bottom) = (self.get_node(top_name)?, self.get_node(bottom_name)?);
        if !self.tree.dominates(top, bottom) {
            let cause = format!("`{top_name}` does not dominate `{bottom_name}`");
            return Err(RewriteErrorKind::Inapplicable(cause));
        }
        let children = self.tree.take_children(bottom, ..);
        self.tree.replace_node(top, children)
    }

    /// Inserts `node`, which has no parent, at `location`.
    fn insert_node(&mut self, node: usize, location: &Location) -> Result<()> {
        let (name, anchor) = (&location.anchor, self.get_node(&location.anchor)?);
        if self.tree.dominates(node, anchor) {
            let cause = format!("`{name}` is inside the moved node");
            return Err(RewriteErrorKind::Inapplicable(cause));
        }
        let child_count = self.tree.nodes[anchor].children.len();
        let (parent, position) = match location.relation {
            LocationRelation::LeftSibling => self.tree.locate_node(anchor)?,
            LocationRelation::RightSibling => {
                self.tree.locate_node(anchor).map(|(parent, position)| (parent, position + 1))?
            }
            LocationRelation::Child(count) if count <= child_count => (anchor, count),
            LocationRelation::ChildFromEnd(count) if count <= child_count => {
                (anchor, child_count - count)
            }
            _ => {
                let cause = format!("`{name}` has too few children for the position");
                return Err(RewriteErrorKind::Inapplicable(cause));
            }
        };
        self.tree.insert_children(parent, position, vec![node]);
        Ok(())
    }

    fn wrap_siblings(&mut self, tree: &'a TreeLiteral, first: &str, last: &str) -> Result<()> {
        let (parent, first_position) = self.tree.locate_node(self.get_node(first)?)?;
        let (last_parent, last_position) = self.tree.locate_node(self.get_node(last)?)?;
        if parent != last_parent {
            let cause = format!("`{first}` and `{last}` are not siblings");
            return Err(RewriteErrorKind::Inapplicable(cause));
        }
        let start = first_position.min(last_position);
        let children = self.tree.take_children(parent, start..=first_position.max(last_position));
        let (root, foot) = self.instantiate_tree(tree);
        self.tree.insert_children(foot, 0, children);
        self.tree.insert_children(parent, start, vec![root]);
        Ok(())
    }

    fn adjoin_tree(&mut self, tree: &'a TreeLiteral, name: &str, role: TargetRole) -> Result<()> {
        let target = self.get_node(name)?;
        let (root, foot) = self.instantiate_tree(tree);
        let children = self.tree.take_children(target, ..);
        self.tree.insert_children(foot, 0, children);
        self.tree.replace_node(target, vec![root])?;
        let replaced_node = match role {
            TargetRole::None => return Ok(()),
            TargetRole::Root => root,
            TargetRole::Foot => foot,
        };
        let children = self.tree.take_children(replaced_node, ..);
        self.tree.insert_children(target, 0, children);
        for node in self.bindings.values_mut().filter(|node| **node == replaced_node) {
            *node = target;
        }
        self.tree.replace_node(replaced_node, vec![target])
    }

    /// Creates the nodes of `source`, and returns their root.
    fn create_subtree(&mut self, source: &'a Source) -> Result<usize> {
        match source {
            _ if self.tree.nodes.len() > self.max_arena_size => Err(RewriteErrorKind::Loop),
            Source::Copy(name) => Ok(self.tree.copy_subtree(self.get_node(name)?)),
            Source::Literal(tree) => Ok(self.instantiate_tree(tree).0),
        }
    }

    /// Creates the nodes of `tree` and binds their names. Returns the root, and the foot if there
    /// is one or else the root again.
    fn instantiate_tree(&mut self, tree: &'a TreeLiteral) -> (usize, usize) {
        let root = self.tree.nodes.len();
        for node in &tree.nodes {
            let index = self.tree.push_node(WorkingNode {
                label: node.label.clone(),
                is_terminal: node.is_terminal,
                parent: node.parent_index.map(|parent_index| root + parent_index),
                ..WorkingNode::default()
            });
            self.bindings.extend(node.name.as_deref().map(|name| (name, index)));
        }
        (root, root + tree.nodes.iter().position(|node| node.is_foot).unwrap_or_default())
    }

    /// Returns the largest number that ends a label after a hyphen. As in Tsurgeon, words count.
    fn find_max_index(&self) -> u64 {
        let parse_index = |index: usize| {
            let (prefix, digits) = self.tree.nodes[index].label.rsplit_once('-')?;
            digits.parse().ok().filter(|_| !prefix.is_empty() && !digits.starts_with('+'))
        };
        let nodes = self.tree.collect_subtree(SENTENCE_INDEX).into_iter();
        nodes.filter_map(parse_index).max().unwrap_or_default()
    }
}
