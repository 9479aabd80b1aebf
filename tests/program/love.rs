//! To LÖVE and back: exported games and captured worlds, against LÖVE itself.

use serde_json::{Value, json};

use crate::{Folder, output};

/// LÖVE leaves a skin of about a pixel at each contact, which adds up in a stack.
const SKIN: f64 = 3.5;

/// Runs `script` in LÖVE with no window, and returns what it prints.
pub fn run(here: &Folder, script: &str) -> String {
    here.write("conf.lua", "function love.conf(t) t.modules.window, t.modules.graphics, t.modules.audio = false, false, false end");
    here.write("main.lua", format!("function love.errorhandler(e) print(debug.traceback(e)) os.exit(1) end\n{script}\nlove.event.quit()"));
    output(&mut here.command("timeout", "60 love ."))
}

/// `printed` has a line of name, x and y for each body.
fn assert_ends_alike(printed: &str, sim: &Value) {
    let bodies = sim["bodies"].as_array().unwrap();
    assert_eq!(printed.lines().count(), bodies.len(), "{printed}");
    for (line, body) in printed.lines().zip(bodies) {
        let [name, x, y] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let [x, y] = [x, y].map(|number| number.parse::<f64>().unwrap());
        let near =
            |at: usize, theirs: f64| (body["position"][at].as_f64().unwrap() - theirs).abs() < SKIN;
        assert!(
            body["name"] == name
                && if body["gone"] == true {
                    y > 2000.0
                } else {
                    near(0, x) && near(1, y)
                },
            "{line} {body}"
        );
    }
}

#[test]
#[ignore = "needs LÖVE"]
fn an_exported_game_ends_as_sim_does() {
    let here = Folder::new();
    here.write("shapes.toml", r#"body = [
  { name = "\"floor\" 壁", type = "static", position = [400, 500], chain = [[-400, 0], [0, 0], [400, 0]] },
  { position = [100, 430], polygon = [[-60, -40], [60, -40], [60, 40], [30, 40], [30, -5], [-30, -5], [-30, 40], [-60, 40]] },
  { position = [300, 450], capsule = [80, 30], mass = 4 },
  { position = [450, 440], fixed_rotation = true, polygon = [[-9, -30], [9, -30], [24, -18], [30, 0], [24, 18], [9, 30], [-9, 30], [-24, 18], [-30, 0], [-24, -18]] },
  { name = "hook", type = "static", position = [600, 100], circle = 5 },
  { name = "bob", position = [600, 200], shape = [{ circle = 9 }, { rect = [9, 9], sensor = true }] },
]
joint = [{ between = ["hook", "bob"], type = "distance" }, { between = ["hook", "body2"], type = "other" }]"#);
    let blocks = [
        "all-collide",
        "masks",
        "group-none",
        "group-positive",
        "group-agrees",
        "group-negative",
    ];
    for scene in blocks.into_iter().chain([
        "five-kinds",
        "several-categories",
        "sensors",
        "either-mask",
        "shapes.toml",
    ]) {
        output(&mut here.maskbox(&format!("export {scene} --to love -o game --force")));
        assert_ends_alike(
            &output(&mut here.command("timeout", "60 love game --steps 300")),
            &here.json(&format!("sim {scene}")),
        );
    }
    assert_eq!(
        here.json("export flappy --to love -o flappy")["left_out"],
        json!(["rules", "max_dt", "input", "spawners", "sprites"])
    );
}

const PRELUDE: &str = "local P, maskbox = love.physics, require('maskbox')
P.setMeter(64)
local world, bodies = P.newWorld(0, 9.81 * 64), {}
local function add(data, kind, x, y, shape, ...)
  local body = P.newBody(world, x, y, kind)
  body:setUserData(data)
  local fixture = shape and P.newFixture(body, shape)
  if ... then fixture:setFilterData(...) end
  table.insert(bodies, body)
  return body, fixture
end
local function save() local file = io.open('world.toml', 'w') file:write(maskbox.dump(world)) file:close() end\n";

fn capture(script: &str) -> (Folder, String) {
    let here = Folder::new();
    here.write("maskbox.lua", output(&mut here.maskbox("capture")));
    let printed = run(&here, &format!("{PRELUDE}{script}"));
    (here, printed)
}

#[test]
#[ignore = "needs LÖVE"]
fn captured_blocks_go_on_falling_as_they_do_in_love() {
    let script = |capturing: &str| {
        format!(
            "add('floor', 'static', 400, 400, P.newRectangleShape(300, 10), 1, 3, 0)
         add('big', 'dynamic', 400, 300, P.newRectangleShape(50, 50), 3, 0, 0)
         add('middle', 'dynamic', 400, 200, P.newRectangleShape(40, 40), 2, 1, 1)
         add('small', 'dynamic', 400, 100, P.newRectangleShape(30, 30), 2, 1, 1)
         for step = 1, 320 do world:update(1 / 60) if step == 20 then {capturing} end end
         for _, body in ipairs(bodies) do print(body:getUserData(), body:getPosition()) end"
        )
    };
    let (here, printed) = capture(&script("save()"));
    assert_ends_alike(&printed, &here.json("sim world.toml"));
    assert_eq!(
        printed,
        capture(&script("")).1,
        "the dump must leave the world untouched"
    );
}

#[test]
#[ignore = "needs LÖVE"]
fn a_captured_world_keeps_its_verdicts_whatever_its_names() {
    let (here, printed) = capture(
        r#"local ball = function() return P.newCircleShape(20) end
           local strict = setmetatable({}, { __index = function() error("no such field") end })
           local a = add({ name = "crate" }, "dynamic", 0, 0, ball(), 2, 0xFFFD, 0)
           local b = add("crate", "dynamic", 0, 0, ball(), 0x8000, 0xFFFF, -3)
           local c = add("crate-2", "dynamic", 0, 0, P.newCircleShape(3, 4, 20), 1, 0x8001, -3)
           local d, sensor = add('say "\\\n\0壁', "dynamic", 0, 0, P.newPolygonShape(-9, -9, 30, 0, 0, 30), 0x16, 1, 2)
           sensor:setSensor(true)
           add("caf\233", "dynamic", 0, 0, ball(), 0, 0, 2)
           add(strict, "static", 0, 0, P.newEdgeShape(-50, 5, 50, 5))
           add(7, "kinematic", 0, 0, P.newChainShape(true, -50, 5, 50, 5, 0, 90))
           local empty = add("", "static", 0, 0)
           P.newFixture(a, P.newRectangleShape(30, 30)):setUserData("feet")
           P.newRevoluteJoint(a, b, 0, 0)
           P.newPrismaticJoint(a, c, 0, 0, 1, 0, true)
           P.newWeldJoint(a, d, 0, 0)
           P.newDistanceJoint(empty, d, 0, 0, 9, 0)
           P.newMouseJoint(a, 0, 0)
           save()
           world:update(0.0001)
           local met = {}
           for _, contact in ipairs(world:getContacts()) do
             local x, y = contact:getFixtures()
             met[tostring(x:getBody()) .. tostring(y:getBody())] = true
           end
           for _, x in ipairs(bodies) do
             for _, y in ipairs(bodies) do
               io.write((met[tostring(x) .. tostring(y)] or met[tostring(y) .. tostring(x)]) and 1 or 0)
             end
           end"#,
    );
    let matrix = here.json("matrix world.toml");
    assert_eq!(
        matrix["names"],
        json!([
            "crate",
            "crate-2",
            "crate-2-2",
            "say \"\\\n\0壁",
            "caf?",
            "body6",
            "7",
            "body8"
        ])
    );
    let cells = matrix["verdicts"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|row| row.as_array().unwrap());
    assert_eq!(
        cells
            .map(|verdict| if verdict == "pass" { '0' } else { '1' })
            .collect::<String>(),
        printed
    );
    assert_eq!(
        here.json("explain world.toml crate.feet crate-2")["blockers"],
        json!(["joint"])
    );
    assert!(here.run("check world.toml").1.contains("hex-looks-decimal"));
}
