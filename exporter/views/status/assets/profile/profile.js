// The file of `jvmpulse profile --format=html`.

addEventListener('DOMContentLoaded', () => {
  const profile = JSON.parse(part('profile-data').textContent);
  document.title = `${profile.target} · profile · jvmpulse`;
  show(part('overview'), heading(profile.target, profile.title));
  window.flameGraph = new FlameGraph(profile);
  part('stacks').append(window.flameGraph.node);
  window.flameGraph.fit();
});
