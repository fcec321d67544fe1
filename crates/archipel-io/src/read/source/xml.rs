//! The little that is wanted of XML: elements with their attributes and text.

use quick_xml::{Reader, XmlVersion, escape::unescape, events::Event};

/// One element. Names are without their namespace.
#[derive(Default)]
pub(crate) struct Element {
    pub name: String,
    /// 0 for the root.
    pub depth: usize,
    attributes: Vec<(String, String)>,
    escaped: String,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim())
    }

    pub fn number<T: std::str::FromStr>(&self, attribute: &str) -> Option<T> {
        self.attribute(attribute)?.parse().ok()
    }

    pub fn text(&self) -> String {
        unescape(self.escaped.trim()).unwrap_or_default().into_owned()
    }
}

/// The elements in document order, as far as the text is well formed.
pub(crate) fn elements(text: &str) -> Vec<Element> {
    let (mut reader, mut all, mut open) = (Reader::from_str(text), Vec::new(), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match (reader.read_event(), open.last().copied()) {
            (Ok(Event::Start(start)), _) => {
                let attributes = start.attributes().flatten().filter_map(|attribute| {
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
                    Some((attribute.key.as_ref().to_owned(), value.into_owned()))
                });
                let (name, depth) = (start.local_name().as_ref().to_owned(), open.len());
                open.push(all.len());
                all.push(Element {
                    name,
                    depth,
                    attributes: attributes.collect(),
                    escaped: String::new(),
                });
            }
            (Ok(Event::End(_)), _) => drop(open.pop()),
            (Ok(Event::Text(text)), Some(at)) => all[at].escaped += &text,
            (Ok(Event::GeneralRef(name)), Some(at)) => all[at].escaped += &format!("&{};", &*name),
            (Ok(Event::Eof) | Err(_), _) => return all,
            _ => {}
        }
    }
}

/// Each element called `name`, followed by those inside it.
pub(crate) fn subtrees<'a>(
    all: &'a [Element],
    name: &'a str,
) -> impl Iterator<Item = &'a [Element]> {
    (0..all.len()).filter(move |&at| all[at].name == name).map(|at| {
        let inside = all[at + 1..].iter().take_while(|other| other.depth > all[at].depth).count();
        &all[at..=at + inside]
    })
}
