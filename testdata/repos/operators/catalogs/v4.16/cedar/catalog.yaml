---
defaultChannel: fast
name: cedar
schema: olm.package
---
entries:
- name: cedar.v1.0.0
name: fast
package: cedar
schema: olm.channel
---
image: images.example/cedar-bundle:1.0.0
name: cedar.v1.0.0
package: cedar
properties:
- type: olm.package
  value:
    packageName: cedar
    version: 1.0.0
- type: olm.bundle.object
  value:
    data: eyJhcGlWZXJzaW9uIjoib3BlcmF0b3JzLmNvcmVvcy5jb20vdjFhbHBoYTEiLCJraW5kIjoiQ2x1c3RlclNlcnZpY2VWZXJzaW9uIiwibWV0YWRhdGEiOnsiYW5ub3RhdGlvbnMiOnsiYWxtLWV4YW1wbGVzIjoiW10ifSwibmFtZSI6ImNlZGFyLnYxLjAuMCJ9LCJzcGVjIjp7ImRlc2NyaXB0aW9uIjoiQW4gZXhhbXBsZSBvcGVyYXRvci4iLCJkaXNwbGF5TmFtZSI6IkNlZGFyIiwiaW5zdGFsbCI6eyJzcGVjIjp7ImRlcGxveW1lbnRzIjpbeyJuYW1lIjoiY2VkYXIiLCJzcGVjIjp7InNlbGVjdG9yIjp7Im1hdGNoTGFiZWxzIjp7ImFwcCI6ImNlZGFyIn19LCJ0ZW1wbGF0ZSI6eyJtZXRhZGF0YSI6eyJsYWJlbHMiOnsiYXBwIjoiY2VkYXIifX0sInNwZWMiOnsiY29udGFpbmVycyI6W3siaW1hZ2UiOiJpbWFnZXMuZXhhbXBsZS9jZWRhcjp2MS4wLjAiLCJuYW1lIjoib3BlcmF0b3IifV19fX19XX0sInN0cmF0ZWd5IjoiZGVwbG95bWVudCJ9LCJpbnN0YWxsTW9kZXMiOlt7InN1cHBvcnRlZCI6dHJ1ZSwidHlwZSI6IkFsbE5hbWVzcGFjZXMifV0sIm1pbkt1YmVWZXJzaW9uIjoiMS4yNS4wIiwidmVyc2lvbiI6IjEuMC4wIn19
relatedImages:
- image: images.example/cedar-bundle:1.0.0
  name: ""
- image: images.example/cedar:v1.0.0
  name: ""
schema: olm.bundle
