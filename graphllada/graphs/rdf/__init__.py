"""From RDF statements to graphs that can be spoken, with a fate for every statement."""
