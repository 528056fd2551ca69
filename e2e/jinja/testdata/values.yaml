# The variable m of the generated templates.
id: oak
text: "Two words, and a-hyphen\nthen a line"
cost: 2
debt: -7
ratio: 0.25
enabled: yes
nothing: null
empty: {}
since: 2024-01-31
names: &names [b, A, c, a]
same: *names
numbers: [3, -1, 2, 10]
labels: {z: '1', a: '2', M: x y}
items: a key that a method hides
people:
  - {name: Ann, age: 30, team: {id: red}}
  - {name: bob, age: 25, team: {id: Blue}, nick: b}
  - {name: Çem, age: 30, team: {id: blue}}
tree:
  - {name: a, children: [{name: b, children: []}, {name: c, children: [{name: d, children: []}]}]}
  - {name: e, children: []}
