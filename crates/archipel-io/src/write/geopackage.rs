//! GeoPackage 1.4 (OGC 12-128r19): layers of features in an SQLite file, in the map's own CRS.

use archipel::{ColumnValues, Result, Work};
use rusqlite::types::Value;
use rusqlite::{Connection, params};

use super::in_order::in_order;
use super::{Features, OutputFile, rtree};
use crate::Georeference;
use crate::geometry::{Geometry, union};
use crate::georef::Crs;

const SCHEMA: &str = "
    PRAGMA application_id = 0x47504B47;
    PRAGMA user_version = 10400;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    BEGIN;
    CREATE TABLE gpkg_spatial_ref_sys (
        srs_name TEXT NOT NULL, srs_id INTEGER PRIMARY KEY, organization TEXT NOT NULL,
        organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
    CREATE TABLE gpkg_contents (
        table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
        description TEXT DEFAULT '',
        last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE, srs_id INTEGER,
        CONSTRAINT fk_gc_r_srs_id FOREIGN KEY (srs_id) REFERENCES gpkg_spatial_ref_sys(srs_id));
    CREATE TABLE gpkg_geometry_columns (
        table_name TEXT NOT NULL, column_name TEXT NOT NULL, geometry_type_name TEXT NOT NULL,
        srs_id INTEGER NOT NULL, z TINYINT NOT NULL, m TINYINT NOT NULL,
        CONSTRAINT pk_geom_cols PRIMARY KEY (table_name, column_name),
        CONSTRAINT uk_gc_table_name UNIQUE (table_name),
        CONSTRAINT fk_gc_tn FOREIGN KEY (table_name) REFERENCES gpkg_contents(table_name),
        CONSTRAINT fk_gc_srs FOREIGN KEY (srs_id) REFERENCES gpkg_spatial_ref_sys (srs_id));
    CREATE TABLE gpkg_extensions (
        table_name TEXT, column_name TEXT, extension_name TEXT NOT NULL, definition TEXT NOT NULL,
        scope TEXT NOT NULL, CONSTRAINT ge_tce UNIQUE (table_name, column_name, extension_name));
    INSERT INTO gpkg_spatial_ref_sys VALUES
        ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
        ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);";

/// Every GeoPackage defines this system.
const WGS84: &str = r#"GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]]"#;

/// The system of coordinates that have none.
const UNDEFINED_ID: i32 = -1;
/// The number of a system with no code, as in GDAL.
const OWN_ID: i32 = 100_000;

const ROWS_PER_PIECE: usize = 256;
/// Rough nanoseconds to make a row's geometry.
const ROW_COST: u64 = 500;

/// Writes a GeoPackage with these layers, by name. Each has a spatial index, and its attributes are
/// its table's columns and the `unit` of length.
pub fn write_geopackage(
    file: &OutputFile,
    layers: &[(&str, Features)],
    place: Option<&Georeference>,
    unit: &str,
    work: &Work,
) -> Result<()> {
    let fault = |error: rusqlite::Error| file.fault(error);
    let database = Connection::open(file.staged_path()).map_err(fault)?;
    database.execute_batch(SCHEMA).map_err(fault)?;
    let system = add_systems(&database, place.and_then(Georeference::crs)).map_err(fault)?;
    let transform = place.map(Georeference::transform);
    let mut package = Package { database, file, system, transform, unit, work };
    layers.iter().try_for_each(|(name, features)| package.add_layer(name, features))?;
    package.database.execute_batch("COMMIT").map_err(fault)
}

/// Returns the number of the map's system.
fn add_systems(database: &Connection, crs: Option<&Crs>) -> rusqlite::Result<i32> {
    let add = |id: i32, authority: &str, wkt: &str| {
        let name = wkt.split('"').nth(1).unwrap_or("unknown");
        let sql = "INSERT OR REPLACE INTO gpkg_spatial_ref_sys VALUES (?1, ?2, ?3, ?2, ?4, NULL)";
        database.execute(sql, params![name, id, authority, wkt]).map(|_| id)
    };
    add(4326, "EPSG", WGS84)?;
    match crs.map_or((None, None), |crs| (crs.authority(), crs.to_wkt())) {
        (Some((authority, code)), wkt) => {
            add(code as i32, authority, wkt.as_deref().unwrap_or("undefined"))
        }
        (None, Some(wkt)) => add(OWN_ID, "NONE", &wkt),
        (None, None) => Ok(UNDEFINED_ID),
    }
}

struct Package<'a> {
    database: Connection,
    file: &'a OutputFile,
    system: i32,
    transform: Option<[f64; 6]>,
    unit: &'a str,
    work: &'a Work,
}

/// A row's geometry as it is stored, and its bounds.
type Stored = Option<(Vec<u8>, [f64; 4])>;

impl Package<'_> {
    fn add_layer(&mut self, name: &str, features: &Features) -> Result<()> {
        let Self { file, system, transform, unit, work, .. } = *self;
        let (fault, table) = (|error: rusqlite::Error| file.fault(error), features.table);
        let kind = match features.geometry {
            Geometry::Outlines(_) => "MULTIPOLYGON",
            Geometry::Lines(_) if features.grid.wrap => "MULTILINESTRING",
            Geometry::Lines(_) => "LINESTRING",
        };
        let columns = table.columns.iter();
        let columns =
            columns.map(|column| format!("\"{}\" {}, ", column.name, column_type(&column.values)));
        let create = format!(
            "CREATE TABLE \"{name}\" (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, geom {kind}, {}unit TEXT)",
            columns.collect::<String>()
        );
        self.database.execute_batch(&create).map_err(fault)?;

        let insert =
            format!("INSERT INTO \"{name}\" VALUES (?, ?, {}?)", "?, ".repeat(table.columns.len()));
        let rows = table.rows();
        work.reserve(rtree::BYTES_PER_ENTRY * rows as u64, "the spatial index")?;
        work.begin("writing", Some(rows as u64));
        let piece = |index: usize| {
            let rows = index * ROWS_PER_PIECE..rows.min((index + 1) * ROWS_PER_PIECE);
            work.advance(rows.len() as u64);
            rows.map(|row| Ok((row, stored(features, row, transform, system)?))).collect()
        };
        let (database, mut entries) = (&mut self.database, Vec::with_capacity(rows));
        let entries_ref = &mut entries;
        let store = move |shapes: Vec<(usize, Stored)>| {
            let mut statement = database.prepare(&insert).map_err(fault)?;
            for (row, shape) in &shapes {
                let id = *row as i64 + 1;
                let mut insert_row = || {
                    statement.raw_bind_parameter(1, id)?;
                    statement.raw_bind_parameter(2, shape.as_ref().map(|shape| &shape.0))?;
                    statement.raw_bind_parameter(3 + table.columns.len(), unit)?;
                    for (place, column) in (3..).zip(&table.columns) {
                        statement.raw_bind_parameter(place, value(&column.values, *row))?;
                    }
                    statement.raw_execute()
                };
                insert_row().map_err(fault)?;
                entries_ref.extend(shape.as_ref().map(|shape| (id, shape.1)));
            }
            Ok(())
        };
        in_order(work, rows.div_ceil(ROWS_PER_PIECE), rows as u64 * ROW_COST, piece, store)?;

        let extent = entries.iter().map(|entry| entry.1).reduce(union);
        self.register(name, kind, extent).map_err(fault)?;
        rtree::add_index(&self.database, name, entries).map_err(fault)
    }

    fn register(&self, name: &str, kind: &str, extent: Option<[f64; 4]>) -> rusqlite::Result<()> {
        let [west, east, south, north] = [0, 1, 2, 3].map(|side| extent.map(|extent| extent[side]));
        self.database.execute(
            "INSERT INTO gpkg_contents (table_name, data_type, identifier, min_x, max_x, min_y, max_y, srs_id)
             VALUES (?1, 'features', ?1, ?2, ?3, ?4, ?5, ?6)",
            params![name, west, east, south, north, self.system],
        )?;
        let sql = "INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)";
        self.database.execute(sql, params![name, kind, self.system]).map(drop)
    }
}

fn stored(
    features: &Features,
    row: usize,
    transform: Option<[f64; 6]>,
    system: i32,
) -> Result<Stored> {
    /// The mark, version 1, and the flags of little-endian numbers with bounds in `x` and `y`.
    const HEADER: [u8; 4] = [b'G', b'P', 0, 0b11];
    let shape = features.geometry.shape(row, features.grid, transform)?;
    Ok(shape.bounds().map(|bounds| {
        let mut bytes = [HEADER, system.to_le_bytes()].concat();
        bytes.extend(bounds.map(f64::to_le_bytes).as_flattened());
        shape.push_wkb(&mut bytes, features.grid.wrap);
        (bytes, bounds)
    }))
}

fn column_type(values: &ColumnValues) -> &'static str {
    match values {
        ColumnValues::Int(_) | ColumnValues::IntOr { .. } => "INTEGER",
        ColumnValues::Float(_) => "REAL",
        // No number in SQLite holds them all.
        ColumnValues::Uint(_) => "TEXT",
    }
}

fn value(column: &ColumnValues, row: usize) -> Value {
    match column {
        ColumnValues::IntOr { values, missing } if values[row] == *missing => Value::Null,
        ColumnValues::Int(values) | ColumnValues::IntOr { values, .. } => values[row].into(),
        ColumnValues::Float(values) if values[row].is_finite() => values[row].into(),
        ColumnValues::Float(_) => Value::Null,
        ColumnValues::Uint(values) => values[row].to_string().into(),
    }
}
