//! Lists and sets a part's parameters by reflection.
//!
//! A field's doc comment is its help, and a [`ParameterRange`] attribute gives a number its range and unit.
//! An enum is a choice; if its variant holds a part, that part's fields follow under the same path.

use bevy::reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy::reflect::structs::DynamicStruct;
use bevy::reflect::tuple::DynamicTuple;
use bevy::reflect::{PartialReflect, Reflect, ReflectMut, ReflectRef, TypeInfo};

use crate::bot::{Parameter, ParameterKind, ParameterValue};

/// A number's least and greatest value, and its unit.
#[derive(Reflect)]
pub struct ParameterRange(pub f64, pub f64, pub &'static str);

pub fn parameters(root: &dyn PartialReflect) -> Vec<Parameter> {
    let mut found = Vec::new();
    list_children(root, "", "", &mut found);
    found
}

fn list_children(parent: &dyn PartialReflect, path: &str, help: &str, found: &mut Vec<Parameter>) {
    let child = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    match (parent.reflect_ref(), parent.get_represented_type_info()) {
        (ReflectRef::Struct(fields), Some(TypeInfo::Struct(info))) => {
            for (field, value) in info.iter().filter_map(|field| Some((field, fields.field(field.name())?))) {
                list(value, &child(field.name()), &sentence(field.docs()), field.get_attribute(), found);
            }
        }
        (ReflectRef::List(items), _) => {
            for (index, item) in items.iter().enumerate() {
                list(item, &child(&(index + 1).to_string()), help, None, found);
            }
        }
        (ReflectRef::Enum(choice), _) => {
            if let Some(part) = choice.field_at(0) {
                list_children(part, path, help, found);
            }
        }
        _ => {}
    }
}

fn list(
    field: &dyn PartialReflect,
    path: &str,
    help: &str,
    within: Option<&ParameterRange>,
    found: &mut Vec<Parameter>,
) {
    if let Some((kind, value)) = describe(field, within) {
        found.push(Parameter { path: path.into(), help: help.into(), kind, value });
    }
    list_children(field, path, help, found);
}

fn describe(field: &dyn PartialReflect, within: Option<&ParameterRange>) -> Option<(ParameterKind, ParameterValue)> {
    if let (ReflectRef::Enum(choice), Some(TypeInfo::Enum(info))) =
        (field.reflect_ref(), field.get_represented_type_info())
    {
        let options = info.iter().map(|variant| (variant.name().into(), variant_help(variant))).collect();
        return Some((ParameterKind::Choice(options), ParameterValue::Name(choice.variant_name().into())));
    }
    if let Some(&on) = field.try_downcast_ref() {
        return Some((ParameterKind::Switch, ParameterValue::Switch(on)));
    }
    let count = field.try_downcast_ref::<u32>().map(|&count| f64::from(count));
    let number = count.or(field.try_downcast_ref().copied())?;
    let &ParameterRange(least, most, unit) = within.expect("every numeric parameter has a `ParameterRange` attribute");
    Some((
        ParameterKind::Number { range: least..=most, whole: count.is_some(), unit: unit.into() },
        ParameterValue::Number(number),
    ))
}

/// A variant's own doc comment, or else the doc comment of the part that it holds.
fn variant_help(variant: &VariantInfo) -> String {
    let part = || variant.as_tuple_variant().ok()?.field_at(0)?.type_info()?.docs();
    sentence(variant.docs().or_else(part))
}

/// A doc comment's first paragraph, on one line.
fn sentence(docs: Option<&str>) -> String {
    let lines = docs.unwrap_or_default().lines().map(str::trim).take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// Sets the parameter at `path`, if there is one of that kind. Choosing another part gives it its defaults.
pub fn set(root: &mut dyn PartialReflect, path: &str, value: &ParameterValue) -> Option<()> {
    let field = path.split('.').try_fold(root, child_mut)?;
    let applied = match value {
        ParameterValue::Number(number) => field.try_apply(number).or_else(|_| field.try_apply(&(*number as u32))),
        ParameterValue::Switch(on) => field.try_apply(on),
        ParameterValue::Name(name) => {
            let variant = match field.get_represented_type_info()?.as_enum().ok()?.variant(name)? {
                // A part's `reflect(Default)` fills in all that this empty struct leaves out.
                VariantInfo::Tuple(_) => DynamicTuple::from_iter([Box::new(DynamicStruct::default()) as _]).into(),
                _ => DynamicVariant::Unit,
            };
            field.try_apply(&DynamicEnum::new(name, variant))
        }
    };
    applied.ok()
}

fn child_mut<'a>(parent: &'a mut dyn PartialReflect, name: &str) -> Option<&'a mut dyn PartialReflect> {
    match parent.reflect_mut() {
        ReflectMut::Struct(fields) => fields.field_mut(name),
        ReflectMut::List(items) => items.get_mut(name.parse::<usize>().ok()?.checked_sub(1)?),
        ReflectMut::Enum(choice) => child_mut(choice.field_at_mut(0)?, name),
        _ => None,
    }
}
