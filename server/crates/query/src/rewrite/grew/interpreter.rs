//! Applies the commands of a Grew rule to one match.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use treewright_syntax::{
    AttributeKey, AttributeKind, ChildPosition, EdgeKind, NodeId, NodeKind, SPACE_AFTER, TreeEdit,
};

use crate::binding::{Match, MatchedEdge};
use crate::budget::StepBudget;
use crate::grew::edge_label::{EdgeLabelTest, get_edge_feature};
use crate::grew::feature::get_feature_value;
use crate::rewrite::error::RewriteErrorKind;
use crate::rewrite::grew::arc_set::{ArcSet, LabelledArc};
use crate::rewrite::grew::command::{
    Command, Expression, FeatureCopy, FeaturePath, Operand, Owner, ShiftDirection, Side,
};
use crate::rewrite::grew::features::resolve_feature_target;
use crate::rewrite::rewriter::{MAX_REGEX_STEPS, Rewriter};

type Result<T> = std::result::Result<T, RewriteErrorKind>;

/// The value of an unspecified column.
const UNSPECIFIED: &str = "_";

struct Interpreter<'a, 'd> {
    rewriter: &'a mut Rewriter<'d>,
    found: &'a Match,
    shifts_enhanced_arcs: bool,
    /// The budget of the filters of commands.
    budget: StepBudget,
    arc_set: ArcSet,
    nodes: FxHashMap<&'a str, NodeId>,
    /// The index in `arc_set` of each named edge.
    edges: FxHashMap<&'a str, usize>,
    deleted_nodes: Vec<NodeId>,
}

/// Applies `commands` to `found`, a match in the tree of `rewriter`, and returns whether any was
/// effective. As in Grew, an assignment is effective even if it keeps the value.
pub(crate) fn apply_commands(
    commands: &[Command],
    found: &Match,
    shifts_enhanced_arcs: bool,
    rewriter: &mut Rewriter<'_>,
) -> Result<bool> {
    let arc_set = ArcSet::from_tree(rewriter.tree());
    let edges = (found.iter_edges())
        .filter_map(|(name, &MatchedEdge { kind, source, target, ref label })| {
            let arc = LabelledArc { kind, source, target, label: label.clone() };
            Some((name, arc_set.find_index(&arc)?))
        })
        .collect();
    let mut interpreter = Interpreter {
        rewriter,
        found,
        shifts_enhanced_arcs,
        budget: StepBudget::new(MAX_REGEX_STEPS),
        arc_set,
        nodes: found.iter_nodes().map(|(name, node)| (name, node.id)).collect(),
        edges,
        deleted_nodes: Vec::new(),
    };
    let mut is_effective = false;
    for command in commands {
        is_effective |= interpreter.apply_command(command)?;
    }
    let Interpreter { arc_set, deleted_nodes, rewriter, .. } = interpreter;
    let arc_edits = arc_set.build_edits(rewriter.tree(), &deleted_nodes)?;
    let deletions = deleted_nodes.into_iter().map(|node| TreeEdit::DeleteNode { node });
    for edit in arc_edits.into_iter().chain(deletions) {
        rewriter.apply_edit(edit)?;
    }
    Ok(is_effective)
}

impl<'a> Interpreter<'a, '_> {
    fn apply_command(&mut self, command: &'a Command) -> Result<bool> {
        match command {
            // The anchor node matches `X [!lemma]`, but has no row to store a feature in.
            Command::Assign { target: FeaturePath { owner: Owner::Node(name), .. }, .. }
                if self.get_node(name)? == NodeId::SENTENCE =>
            {
                Ok(false)
            }
            Command::Assign { target, value } => {
                let value =
                    value.as_ref().map(|value| self.evaluate_expression(value)).transpose()?;
                let is_effective = value.is_some() || self.get_feature(target)?.is_some();
                self.assign_feature(target, value)?;
                Ok(is_effective)
            }
            Command::AddEdge { name, source, target, features } => {
                let mut arc = self.create_arc(source, target, "")?;
                for (feature, value) in features {
                    arc.set_feature(feature, &self.evaluate_expression(value)?)?;
                }
                let old_index = self.arc_set.find_index(&arc);
                let index = old_index.unwrap_or(self.arc_set.arcs.len());
                self.edges.extend(name.as_deref().map(|name| (name, index)));
                self.arc_set.arcs.extend(old_index.is_none().then_some(Some(arc)));
                Ok(old_index.is_none())
            }
            Command::DeleteNamedEdge(name) => {
                let index = self.edges.get(name.as_str());
                Ok(index.and_then(|&index| self.arc_set.arcs[index].take()).is_some())
            }
            Command::DeleteEdge { source, target, label } => {
                let index = self.arc_set.find_index(&self.create_arc(source, target, label)?);
                Ok(index.and_then(|index| self.arc_set.arcs[index].take()).is_some())
            }
            Command::AddNode { name, position } => self.add_node(name, position).map(|()| true),
            Command::DeleteNode(name) => {
                let node = self.get_node(name)?;
                for arc in &mut self.arc_set.arcs {
                    arc.take_if(|arc| arc.source == node || arc.target == node);
                }
                self.deleted_nodes.push(node);
                Ok(true)
            }
            Command::Shift { source, target, direction, filter } => {
                self.shift_arcs(self.get_node(source)?, self.get_node(target)?, *direction, filter)
            }
            Command::CopyFeatures(copy) => self.copy_features(copy),
        }
    }

    fn get_node(&self, name: &str) -> Result<NodeId> {
        match self.nodes.get(name) {
            Some(node) if self.deleted_nodes.contains(node) => Err(build_deletion_error(name)),
            node => node.copied().ok_or_else(|| RewriteErrorKind::from_unbound_name(name)),
        }
    }

    /// Returns the index and the arc of the edge `name`.
    fn get_edge(&self, name: &str) -> Result<(usize, &LabelledArc)> {
        let index =
            *self.edges.get(name).ok_or_else(|| RewriteErrorKind::from_unbound_name(name))?;
        Ok((index, self.arc_set.arcs[index].as_ref().ok_or_else(|| build_deletion_error(name))?))
    }

    fn create_arc(&self, source: &str, target: &str, label: &str) -> Result<LabelledArc> {
        let (source, target) = (self.get_node(source)?, self.get_node(target)?);
        let mut arc = LabelledArc { kind: EdgeKind::Basic, source, target, label: String::new() };
        arc.set_feature("label", label).map(|()| arc)
    }

    fn get_feature(
        &self,
        FeaturePath { owner, feature }: &FeaturePath,
    ) -> Result<Option<Cow<'_, str>>> {
        let tree = self.rewriter.tree();
        Ok(match owner {
            Owner::Node(name) => get_feature_value(tree, self.get_node(name)?, feature),
            Owner::Edge(name) => {
                let (_, arc) = self.get_edge(name)?;
                get_edge_feature(arc.kind, &arc.label, feature)
            }
            Owner::Metadata => tree
                .find_attribute(NodeId::SENTENCE, AttributeKind::Metadata, feature)
                .map(|attribute| attribute.value.into()),
        })
    }

    /// Sets `feature` of `owner` to `value`, or removes it for `None`.
    fn assign_feature(
        &mut self,
        FeaturePath { owner, feature }: &FeaturePath,
        value: Option<String>,
    ) -> Result<()> {
        let (node, key) = match owner {
            Owner::Node(name) => {
                let (node, names) = (self.get_node(name)?, &self.rewriter.options.feature_names);
                resolve_feature_target(self.rewriter.tree(), node, feature, names)
            }
            Owner::Edge(name) => {
                let (index, arc) = self.get_edge(name)?;
                let mut arc = arc.clone();
                arc.set_feature(feature, &value.unwrap_or_default())?;
                self.arc_set.arcs[index] = Some(arc);
                return Ok(());
            }
            Owner::Metadata => {
                (NodeId::SENTENCE, AttributeKey::new(AttributeKind::Metadata, feature))
            }
        };
        let is_optional_column = key.name.is_empty() && key.kind != AttributeKind::Form;
        let edit = match value.filter(|value| !is_optional_column || value != UNSPECIFIED) {
            Some(value) => TreeEdit::SetAttribute { node, key, value },
            None => TreeEdit::RemoveAttribute { node, key },
        };
        self.rewriter.apply_edit(edit).map(drop)
    }

    fn evaluate_expression(&self, expression: &Expression) -> Result<String> {
        let mut result = String::new();
        for term in expression {
            let value = match &term.operand {
                Operand::Literal(value) => value.into(),
                // An optional group that matched nothing is empty.
                Operand::Capture(name) => self.found.get_variable(name).unwrap_or_default().into(),
                Operand::Feature(path) => self.get_feature(path)?.ok_or_else(|| {
                    RewriteErrorKind::Inapplicable(format!("`{path}` has no value"))
                })?,
            };
            result += &term.slice_value(&value);
        }
        Ok(result)
    }

    fn add_node(&mut self, name: &'a str, position: &Option<(Side, String)>) -> Result<()> {
        let tree = self.rewriter.tree();
        let mut attributes = vec![(AttributeKind::Form.into(), UNSPECIFIED.into())];
        let next_word = match position {
            Some((Side::Left, anchor)) => Some(self.get_node(anchor)?),
            Some((Side::Right, anchor)) => {
                let anchor = self.get_node(anchor)?;
                // The token that was joined to `anchor` is now joined to the new word.
                let spacing = tree.find_attribute(anchor, AttributeKind::Misc, SPACE_AFTER);
                attributes.extend(spacing.map(|entry| (entry.to_key(), entry.value.into())));
                let is_after = |&word: &NodeId| tree.get_position(word) > tree.get_position(anchor);
                tree.words().iter().copied().find(is_after)
            }
            None => None,
        };
        let node = self.rewriter.apply_edit(TreeEdit::InsertNode {
            parent: None,
            position: next_word.map_or(ChildPosition::Last, ChildPosition::Before),
            kind: NodeKind::Word,
            attributes,
        })?;
        self.nodes.insert(name, node);
        Ok(())
    }

    /// Moves the arcs between `old_node` and nodes outside the match to `new_node`.
    fn shift_arcs(
        &mut self,
        old_node: NodeId,
        new_node: NodeId,
        direction: ShiftDirection,
        filter: &EdgeLabelTest,
    ) -> Result<bool> {
        let mut is_effective = false;
        for arc in self.arc_set.arcs.iter_mut().flatten() {
            let is_visible = self.shifts_enhanced_arcs || arc.kind == EdgeKind::Basic;
            let (endpoint, other_node) = match direction {
                ShiftDirection::Incoming | ShiftDirection::Both if arc.target == old_node => {
                    (&mut arc.target, arc.source)
                }
                ShiftDirection::Outgoing | ShiftDirection::Both if arc.source == old_node => {
                    (&mut arc.source, arc.target)
                }
                _ => continue,
            };
            if is_visible
                && !self.nodes.values().any(|&node| node == other_node)
                && filter.is_match(arc.kind, &arc.label, &self.budget)?
            {
                *endpoint = new_node;
                is_effective = true;
            }
        }
        Ok(is_effective)
    }

    fn copy_features(&mut self, copy: &FeatureCopy) -> Result<bool> {
        let (source, node) = (self.get_node(&copy.source)?, self.get_node(&copy.target)?);
        let tree = self.rewriter.tree();
        let mut edits = Vec::new();
        for attribute in tree.iter_attributes(source) {
            if !matches!(attribute.kind, AttributeKind::Feature | AttributeKind::Misc)
                || !copy.filter.is_match(EdgeKind::Basic, attribute.name, &self.budget)?
            {
                continue;
            }
            let value = match (tree.find_attribute(node, attribute.kind, attribute.name), copy.side)
            {
                (Some(_), _) if attribute.name == SPACE_AFTER => continue,
                (Some(old), Side::Left) => [attribute.value, old.value].join(&copy.separator),
                (Some(old), Side::Right) => [old.value, attribute.value].join(&copy.separator),
                (None, _) => attribute.value.into(),
            };
            edits.push(TreeEdit::SetAttribute { node, key: attribute.to_key(), value });
        }
        let is_effective = !edits.is_empty();
        for edit in edits {
            self.rewriter.apply_edit(edit)?;
        }
        Ok(is_effective)
    }
}

fn build_deletion_error(name: &str) -> RewriteErrorKind {
    RewriteErrorKind::Inapplicable(format!("an earlier command deleted `{name}`"))
}
