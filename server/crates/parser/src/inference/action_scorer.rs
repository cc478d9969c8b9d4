//! Scores actions for the beam search: the network ranks them, and the transition system and the
//! constraints filter them.

use treewright_base::Symbol;
use treewright_syntax::Action;
use treewright_transition::{
    ActionScorer, ConstrainedState, ConstrainedSystem, RuleTarget, State, StateArena,
    get_bare_label, relabel_action,
};

use crate::encoder::rescorer::EncoderRescorer;
use crate::inference::morphology_rescorer::MorphologyRescorer;
use crate::model::predictor::Predictor;

/// The weight of the error-state head's log probability relative to the actions'. It is below 1
/// because the head's outputs at consecutive steps are strongly correlated.
const ERROR_STATE_WEIGHT: f32 = 0.7;

/// Replaces [`ERROR_STATE_WEIGHT`] with an encoder, which has the weight 0.5 in the geometric mean.
const RESCORED_ERROR_STATE_WEIGHT: f32 = 0.3;

/// The encoder rescores every action to which the network gives at least this probability.
const MIN_RESCORED_PROBABILITY: f32 = 1e-3;

/// Yields the network's best legal actions. It always yields at least one, so every parse ends in
/// a tree.
pub(crate) struct NetworkScorer<'a> {
    /// `None` if the model has no action network.
    predictor: Option<Predictor<'a>>,
    /// `None` if the actions are not rescored.
    pub morphology_rescorer: Option<MorphologyRescorer<'a>>,
    encoder_rescorer: Option<EncoderRescorer<'a>>,
    /// The encoder's penalty for the last state.
    encoder_penalty: f32,
    max_unary_chain: u32,
    /// A less probable action is yielded only if no other is legal.
    min_probability: f32,
    window: Vec<Symbol>,
    was_last_action_forced: bool,
}

impl<'a> NetworkScorer<'a> {
    pub fn new(
        predictor: Option<Predictor<'a>>,
        max_unary_chain: u32,
        min_probability: f32,
    ) -> Self {
        Self {
            predictor,
            morphology_rescorer: None,
            encoder_rescorer: None,
            encoder_penalty: 0.0,
            max_unary_chain,
            min_probability,
            window: Vec::with_capacity(64),
            was_last_action_forced: false,
        }
    }

    /// Adds the scores of `encoder`, which may prefer an action that the network finds unlikely.
    pub fn set_encoder(&mut self, encoder: EncoderRescorer<'a>) {
        self.encoder_rescorer = Some(encoder);
        self.min_probability = self.min_probability.min(MIN_RESCORED_PROBABILITY);
    }

    /// Appends `forced_action` with each likely label in place of its placeholder. The scores are
    /// normalized over the actions that differ from it only in their bare label.
    fn score_labels(
        &mut self,
        arena: &StateArena,
        state: State,
        forced_action: Action,
        scored_actions: &mut Vec<(Action, f32)>,
    ) {
        arena.fill_window(state, &mut self.window);
        let ranked_targets = match &mut self.predictor {
            Some(predictor) => predictor.run(&self.window).rank_targets(),
            None => Vec::new(),
        };
        let apply_label = |label: Symbol| relabel_action(forced_action, get_bare_label(label));
        let variants = ranked_targets
            .iter()
            .filter_map(|&(target, probability)| Some((target.action()?, probability)))
            .filter(|&(action, _)| action.label().map(apply_label) == Some(action));
        let total: f32 = variants.clone().map(|(_, probability)| probability).sum();
        for (action, probability) in variants {
            let score = probability / total.max(f32::MIN_POSITIVE);
            if score >= self.min_probability {
                scored_actions.push((action, score));
            }
        }
        if scored_actions.is_empty() {
            let best_label = ranked_targets.iter().find_map(|(target, _)| target.label());
            let fallback_label = arena.config().system.get_fallback_action().label();
            if let Some(label) = best_label.or(fallback_label) {
                scored_actions.push((apply_label(label), 0.0));
            }
        }
    }

    /// Appends the likely legal actions that satisfy the constraints. If there are none, appends
    /// the best legal action, preferring one that satisfies them.
    fn score_unforced_actions(
        &mut self,
        system: &ConstrainedSystem,
        constrained: ConstrainedState,
        scored_actions: &mut Vec<(Action, f32)>,
    ) {
        let arena = system.arena();
        let state = constrained.state;
        let is_unary_chain_full = || {
            let top = arena.iter_stack(state).next();
            top.is_some_and(|top| top.unary_chain >= self.max_unary_chain)
        };
        let is_legal = |action: Action| {
            arena.check_action(state, action).is_ok()
                && !(matches!(action, Action::Unary(_)) && is_unary_chain_full())
        };

        let mut ranked_targets = Vec::new();
        if let Some(predictor) = &mut self.predictor {
            arena.fill_window(state, &mut self.window);
            let prediction = predictor.run(&self.window);
            let mut push_target = |(target, probability): (RuleTarget, f32)| {
                if probability >= self.min_probability
                    && let Some(action) = target.action()
                    && is_legal(action)
                    && let Some(action) = system.constrain_action(constrained, action)
                {
                    scored_actions.push((action, probability));
                }
            };
            if self.encoder_rescorer.is_some() && prediction.max_confidence() < 1.0 {
                // The network learns only one action of a contradictory window. Words outside the
                // window may decide, so the encoder chooses among all.
                let min_score = 1.0 - prediction.max_confidence();
                for (target, probability) in prediction.rank_targets() {
                    push_target((target, probability.max(min_score)));
                }
            } else {
                prediction.likely_targets().for_each(push_target);
            }
            if !scored_actions.is_empty() {
                if let Some(rescorer) = &mut self.morphology_rescorer {
                    rescorer.rescore_actions(arena, state, scored_actions);
                }
                if let Some(encoder) = &mut self.encoder_rescorer {
                    self.encoder_penalty = encoder.rescore_actions(arena, state, scored_actions);
                }
                limit_scores(scored_actions, prediction.max_confidence());
                return;
            }
            ranked_targets = prediction.rank_targets();
        }
        let fallback_actions =
            [Action::Shift, Action::Stop, arena.config().system.get_fallback_action()];
        let mut legal_actions = ranked_targets
            .iter()
            .filter_map(|&(target, score)| Some((target.action()?, score)))
            .chain(fallback_actions.map(|action| (action, 0.0)))
            .filter(|&(action, _)| is_legal(action));
        let best_constrained = legal_actions.clone().find_map(|(action, score)| {
            Some((system.constrain_action(constrained, action)?, score))
        });
        if let Some(best) = best_constrained.or_else(|| legal_actions.next()) {
            scored_actions.push(best);
        }
    }
}

impl ActionScorer<ConstrainedSystem> for NetworkScorer<'_> {
    fn score_actions(
        &mut self,
        system: &ConstrainedSystem,
        constrained: ConstrainedState,
        scored_actions: &mut Vec<(Action, f32)>,
    ) {
        let forced_action = system.get_forced_action(constrained);
        self.was_last_action_forced = forced_action.is_some();
        self.encoder_penalty = 0.0;
        match forced_action {
            Some(action) if system.has_placeholder_label(action) => {
                self.score_labels(system.arena(), constrained.state, action, scored_actions);
            }
            Some(action) => scored_actions.push((action, 1.0)),
            None => self.score_unforced_actions(system, constrained, scored_actions),
        }
    }

    fn state_penalty(&self) -> f32 {
        if self.was_last_action_forced {
            return 0.0;
        }
        let probability = self.predictor.as_ref().and_then(Predictor::gold_state_probability);
        let weight = if self.encoder_rescorer.is_some() {
            RESCORED_ERROR_STATE_WEIGHT
        } else {
            ERROR_STATE_WEIGHT
        };
        self.encoder_penalty - weight * probability.unwrap_or(1.0).max(1e-6).ln()
    }
}

/// Scales `scored_actions` so that no score exceeds `max_score`. Unlike clipping, this preserves
/// their order.
#[inline]
fn limit_scores(scored_actions: &mut [(Action, f32)], max_score: f32) {
    let best_score = scored_actions.iter().map(|&(_, score)| score).fold(0.0, f32::max);
    let scale = (max_score / best_score).min(1.0);
    for (_, score) in scored_actions {
        *score *= scale;
    }
}
