//! What the columns of a table mean, going by their names.

use super::Record;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Address,
    /// The last address of a span whose first is under [`Field::Address`].
    End,
    Confidence,
    /// A number that looks like a confidence and is none.
    Count,
    Categories,
    Date,
    Comment,
}

/// The names of the first address of a span.
const STARTS: &str =
    "start startip startaddress ipstart rangestart first firstip from fromip ipfrom";

/// Names in lower case, without spaces or punctuation; a final `*` stands for any ending. Where a
/// table has several columns for one field, the earlier name wins: the attacker's address rather
/// than the target's, the last sighting rather than the first.
const NAMES: [(Field, &str); 8] = [
    (
        Field::Address,
        "ip ipaddress ipaddr ipadresse ips ipaddresses attackerip attacker sourceip srcip src \
         sourceaddress clientip remoteip remoteaddr address addr cidr iprange ipv4 ipv6 network \
         prefix ipv4prefix ipv6prefix subnet",
    ),
    (Field::Address, STARTS),
    (Field::End, "end endip endaddress ipend rangeend last lastip to toip ipto"),
    (Field::Confidence, "confidence* abuseconfidence* abusescore score"),
    (Field::Count, "numberof* count hits attacks reports totalreports"),
    (Field::Categories, "categories* category categoryid* categoryname* cats cat kategorie*"),
    (
        Field::Date,
        "reportdate* reportedat* reporttime* lastreported* lastseen* lastonline* timestamp* \
         datetime* date dateutc datereported reported datum time timeutc when firstseen*",
    ),
    (Field::Comment, "comment* kommentar description message note notes reason details log"),
];

/// Where each field is.
#[derive(Debug, Clone, Default)]
pub(crate) struct Columns {
    places: Vec<(Field, usize)>,
    /// The header's cells; none if there is no header.
    pub names: Vec<String>,
}

impl Columns {
    pub(crate) fn named(names: impl IntoIterator<Item: Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let keys: Vec<String> = names.iter().map(|name| key(name)).collect();
        let find = |patterns: &str| {
            let place_of = |pattern| keys.iter().position(|key| fits(key, pattern));
            patterns.split(' ').find_map(place_of)
        };

        let mut columns = Self { places: Vec::new(), names };
        for (field, patterns) in NAMES {
            // Beside a column `ip`, `start` and `end` are times.
            let is_wanted = field != Field::End || columns.place(Field::Address) == find(STARTS);
            if let Some(place) = find(patterns).filter(|_| is_wanted) {
                columns.assign(field, place);
            }
        }
        columns
    }

    /// Does nothing if the field has a column already.
    pub(crate) fn assign(&mut self, field: Field, place: usize) {
        if self.place(field).is_none() {
            self.places.push((field, place));
        }
    }

    pub(crate) fn place(&self, field: Field) -> Option<usize> {
        self.places.iter().find_map(|&(known, place)| (known == field).then_some(place))
    }

    pub(crate) fn field(&self, place: usize) -> Option<Field> {
        self.places.iter().find_map(|&(field, known)| (known == place).then_some(field))
    }

    pub(crate) fn has_header(&self) -> bool {
        !self.names.is_empty()
    }

    pub(super) fn fields_found(&self) -> usize {
        self.places.len()
    }

    /// Empty if the table has no such column.
    pub(crate) fn cell<'r>(&self, record: &'r Record<'_>, field: Field) -> &'r str {
        self.place(field).map_or("", |place| record.cell(place))
    }
}

fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn fits(key: &str, pattern: &str) -> bool {
    pattern.strip_suffix('*').map_or(key == pattern, |start| key.starts_with(start))
}
