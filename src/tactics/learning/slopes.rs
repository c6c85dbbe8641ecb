//! The gradient of a model's log-likelihood, for fitting its parameters.

use std::collections::BTreeMap;

use bevy::reflect::Typed;

use super::weights::{AxisWeights, PerAxis};

/// Sums of slopes against one model's parameters, nested as the parameters are.
#[derive(Default)]
pub struct Slopes {
    own: BTreeMap<&'static str, f64>,
    weights: Option<PerAxis<f64>>,
    views: BTreeMap<usize, Self>,
}

impl Slopes {
    pub fn add(&mut self, field: &'static str, slope: f64) {
        *self.own.entry(field).or_default() += slope;
    }

    pub fn add_to_weights(&mut self, slopes: PerAxis<f64>) {
        self.weights.get_or_insert_default().iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
    }

    /// Those of an ensemble's view, counted from 0.
    pub fn view(&mut self, index: usize) -> &mut Self {
        self.views.entry(index).or_default()
    }

    /// Each sum with its parameter's path, for a model whose own path is `model`.
    pub fn by_path(&self, model: &str) -> Vec<(String, f64)> {
        let axes = AxisWeights::type_info().as_struct().expect("it is a struct").field_names();
        let own = self.own.iter().map(|(field, &slope)| (format!("{model}.{field}"), slope));
        let weights = axes.iter().zip(self.weights.into_iter().flatten());
        let views = self.views.iter().flat_map(|(index, view)| view.by_path(&format!("{model}.views.{}", index + 1)));
        own.chain(weights.map(|(axis, slope)| (format!("{model}.weights.{axis}"), slope))).chain(views).collect()
    }
}
