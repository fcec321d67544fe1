//! The little that is wanted of YAML: a mapping of scalars and lists.

use std::collections::HashMap;

use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};

/// The scalars under each key of a mapping. Aliases are not followed, so time is linear.
pub(crate) fn mapping(text: &str) -> Result<HashMap<String, Vec<String>>, ScanError> {
    let (mut parser, mut all) = (Parser::new_from_str(text), HashMap::<_, Vec<_>>::new());
    let (mut depth, mut key) = (0, None);
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd | Event::DocumentEnd => return Ok(all),
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(name, ..) if key.is_none() => {
                key = Some(name);
                continue;
            }
            Event::Scalar(value, ..) => {
                all.entry(key.clone().unwrap_or_default()).or_default().push(value)
            }
            _ => {}
        }
        key.take_if(|_| depth <= 1);
    }
}
