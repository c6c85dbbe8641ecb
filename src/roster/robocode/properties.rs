//! Java's properties files.

use std::collections::BTreeMap;

use java_properties::PropertiesIter;

/// Values have no spaces at their ends, and empty ones are left out.
pub type Properties = BTreeMap<String, String>;

/// An error comes with its line, from 1.
pub fn parse(text: &str) -> Result<Properties, (usize, String)> {
    let mut properties = Properties::new();
    let read = PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8).read_into(|key, value| {
        properties.insert(key, value.trim().into());
    });
    read.map_err(|error| (error.line_number().unwrap_or(1), error.to_string()))?;
    properties.retain(|_, value| !value.is_empty());
    Ok(properties)
}

/// The robots in a list such as `sample.Walls*, jk.mega.DrussGT 3.1.7`. A star only marks one that is in development.
pub fn names(list: &str) -> Vec<String> {
    list.split(',')
        .map(|name| name.trim().trim_end_matches('*').into())
        .filter(|name: &String| !name.is_empty())
        .collect()
}
