//! Encodes action rules as the binary inputs and targets of the 1990 network.

use treewright_base::Symbol;
use treewright_network::DensePatterns;
use treewright_syntax::Action;
use treewright_transition::Window;

use crate::model::schema::EncodingSchema;
use crate::simmons_yu::codebook::Codebook;

/// A window with its target action.
pub type ActionRule = (Vec<Symbol>, Action);

/// The inputs are the codes of a window's symbols. The targets are one bit for whether to reduce,
/// and the code of the symbol that is then on top of the stack. A stop is a shift of the blank.
#[derive(Clone, Debug)]
pub struct RuleEncoding {
    window: Window,
    codebook: Codebook,
    /// The distinct actions of the rules, sorted.
    actions: Vec<Action>,
}

impl RuleEncoding {
    /// Creates the encoding of `rules`, which must only shift, reduce and stop. `window` must be a
    /// `classes` window.
    pub fn new(window: Window, codebook: Codebook, rules: &[ActionRule]) -> Self {
        let mut actions: Vec<Action> = rules.iter().map(|&(_, action)| action).collect();
        actions.sort_unstable();
        actions.dedup();
        Self { window, codebook, actions }
    }

    /// Returns a training pattern for each of `rules`.
    pub fn encode_rules(&self, rules: &[ActionRule]) -> DensePatterns {
        let encode_rule = |(window, action): &ActionRule| {
            (self.encode_window(window).collect(), self.encode_action(window, *action).collect())
        };
        rules.iter().map(encode_rule).collect()
    }

    pub(crate) fn window(&self) -> Window {
        self.window
    }

    pub(crate) fn codebook(&self) -> &Codebook {
        &self.codebook
    }

    pub(crate) fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub(crate) fn input_size(&self) -> usize {
        let (stack_width, input_width) = self.window.widths();
        self.codebook.bit_count() * (stack_width + input_width)
    }

    pub(crate) fn output_size(&self) -> usize {
        1 + self.codebook.bit_count()
    }

    /// Returns the values of the input units for `window`.
    pub(crate) fn encode_window(&self, window: &[Symbol]) -> impl Iterator<Item = f32> {
        window.iter().flat_map(|&symbol| self.codebook.encode_symbol(symbol))
    }

    /// Returns the target values of the output units for `action` at `window`.
    pub(crate) fn encode_action(
        &self,
        window: &[Symbol],
        action: Action,
    ) -> impl Iterator<Item = f32> {
        let is_reduce = action.label().is_some();
        let new_top = action.label().unwrap_or(window[self.window.next_input_slot()]);
        std::iter::once(f32::from(is_reduce)).chain(self.codebook.encode_symbol(new_top))
    }

    /// Returns `None` if `schema` has the `words` window, a blank label or an invalid codebook.
    pub(crate) fn from_schema(schema: EncodingSchema) -> Option<Self> {
        let window = Window::from(schema.window);
        let codebook = Codebook::from_schema(schema.codebook)?;
        let actions = schema.actions;
        let is_valid = window != Window::Words
            && actions.iter().all(|action| action.label() != Some(Symbol::BLANK));
        is_valid.then_some(Self { window, codebook, actions })
    }

    pub(crate) fn to_schema(&self) -> EncodingSchema {
        EncodingSchema {
            window: self.window.into(),
            codebook: self.codebook.to_schema(),
            actions: self.actions.clone(),
        }
    }
}
