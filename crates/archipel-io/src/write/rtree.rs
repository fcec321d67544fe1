//! A GeoPackage layer's spatial index, packed by sort-tile-recursive.
//!
//! The nodes are written straight into the tables behind SQLite's R*Tree, in the layout that
//! `rtree.c` documents, since inserting the rows one by one takes longer than all the rest.

use rusqlite::{Connection, Result, params};

use crate::geometry::union;

/// The memory that an indexed row takes.
pub(super) const BYTES_PER_ENTRY: u64 = 96;

/// A node starts with the tree's depth and its number of entries. An entry is an id and four `f32`.
const HEADER_BYTES: usize = 4;
const ENTRY_BYTES: usize = 24;
const ROOT: i64 = 1;

/// A row or a node, and its least and greatest `x`, and then `y`.
type Entry = (i64, [f64; 4]);

/// Indexes the column `geom` of `layer`.
pub(super) fn add_index(database: &Connection, layer: &str, mut entries: Vec<Entry>) -> Result<()> {
    let index = format!("rtree_{layer}_geom");
    database.execute_batch(&schema(layer, &index))?;
    let size = format!("SELECT length(data) FROM \"{index}_node\"");
    let node_bytes = database.query_row(&size, [], |row| row.get::<_, u32>(0))? as usize;
    let capacity = (node_bytes - HEADER_BYTES) / ENTRY_BYTES;
    let insert = |table| {
        database.prepare(&format!("INSERT OR REPLACE INTO \"{index}_{table}\" VALUES (?, ?)"))
    };
    let (mut nodes, mut last_node) = (insert("node")?, ROOT);
    for depth in 0u16.. {
        let is_root = entries.len() <= capacity;
        let (mut parents, mut homes) = (Vec::new(), Vec::with_capacity(entries.len()));
        sort_into_tiles(&mut entries, capacity);
        for children in entries.chunks(capacity) {
            last_node = if is_root { ROOT } else { last_node + 1 };
            let mut data = node(children, if is_root { depth } else { 0 });
            data.resize(node_bytes, 0);
            nodes.execute(params![last_node, data])?;
            homes.extend(children.iter().map(|child| [child.0, last_node]));
            parents.extend(
                children.iter().map(|child| child.1).reduce(union).map(|all| (last_node, all)),
            );
        }
        homes.sort_unstable();
        let mut links = insert(if depth == 0 { "rowid" } else { "parent" })?;
        homes.into_iter().try_for_each(|home| links.execute(home).map(drop))?;
        if is_root {
            break;
        }
        entries = parents;
    }
    Ok(())
}

/// Orders entries into strips from west to east, and each strip from south to north.
fn sort_into_tiles(entries: &mut [Entry], capacity: usize) {
    let by = |side: usize| {
        move |a: &Entry, b: &Entry| {
            (a.1[side] + a.1[side + 1]).total_cmp(&(b.1[side] + b.1[side + 1]))
        }
    };
    entries.sort_unstable_by(by(0));
    let strip = (entries.len().div_ceil(capacity).isqrt() + 1) * capacity;
    entries.chunks_mut(strip).for_each(|strip| strip.sort_unstable_by(by(2)));
}

fn node(children: &[Entry], depth: u16) -> Vec<u8> {
    let down =
        |at: f64| if f64::from(at as f32) > at { (at as f32).next_down() } else { at as f32 };
    let mut data = [depth, children.len() as u16].map(u16::to_be_bytes).concat();
    for &(id, [west, east, south, north]) in children {
        data.extend(id.to_be_bytes());
        data.extend(
            [down(west), -down(-east), down(south), -down(-north)]
                .map(f32::to_be_bytes)
                .as_flattened(),
        );
    }
    data
}

/// The index, and the triggers of the standard that keep it right when a GIS edits the layer.
fn schema(layer: &str, index: &str) -> String {
    let has = |row| format!("({row}.geom NOTNULL AND NOT ST_IsEmpty({row}.geom))");
    let lacks = |row| format!("({row}.geom ISNULL OR ST_IsEmpty({row}.geom))");
    let (has_new, has_old, lacks_new, lacks_old) =
        (has("NEW"), has("OLD"), lacks("NEW"), lacks("OLD"));
    let bounds = "ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom)";
    let put = format!("INSERT OR REPLACE INTO \"{index}\" VALUES (NEW.fid, {bounds});");
    let set =
        format!("UPDATE \"{index}\" SET (minx, maxx, miny, maxy) = ({bounds}) WHERE id = NEW.fid;");
    let remove = |ids| format!("DELETE FROM \"{index}\" WHERE id IN ({ids});");
    let (kept, moved) = ("OLD.fid = NEW.fid AND", "OLD.fid != NEW.fid AND");
    let triggers = [
        ("insert", "INSERT", has_new.clone(), put.clone()),
        ("update2", "UPDATE OF geom", format!("{kept} {lacks_new}"), remove("OLD.fid")),
        ("update4", "UPDATE", format!("{moved} {lacks_new}"), remove("OLD.fid, NEW.fid")),
        ("update5", "UPDATE", format!("{moved} {has_new}"), remove("OLD.fid") + &put),
        ("update6", "UPDATE OF geom", format!("{kept} {has_new} AND {has_old}"), set),
        (
            "update7",
            "UPDATE OF geom",
            format!("{kept} {has_new} AND {lacks_old}"),
            put.replace(" OR REPLACE", ""),
        ),
        ("delete", "DELETE", "OLD.geom NOTNULL".into(), remove("OLD.fid")),
    ];
    let triggers = triggers.map(|(name, event, condition, action)| {
        format!("CREATE TRIGGER \"{index}_{name}\" AFTER {event} ON \"{layer}\" WHEN {condition} BEGIN {action} END;")
    });
    format!(
        "CREATE VIRTUAL TABLE \"{index}\" USING rtree(id, minx, maxx, miny, maxy);
         INSERT INTO gpkg_extensions VALUES ('{layer}', 'geom', 'gpkg_rtree_index',
             'http://www.geopackage.org/spec/#extension_rtree', 'write-only');{}",
        triggers.concat()
    )
}
